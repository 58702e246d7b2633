CREATE TABLE tournaments (
    id BLOB PRIMARY KEY,
    -- Every change is a compare-and-set of this, in one commit with the rows below and the rooms that it opens.
    version INTEGER NOT NULL,
    organiser BLOB NOT NULL,
    created_at INTEGER NOT NULL,
    settings TEXT NOT NULL,
    status TEXT NOT NULL,
    next_round_at INTEGER,
    -- The rest follows from the above, for queries.
    public INTEGER NOT NULL,
    chat INTEGER NOT NULL,
    changed_at INTEGER NOT NULL,
    wake_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX public_tournaments ON tournaments (id) WHERE public;
CREATE INDEX tournaments_by_organiser ON tournaments (organiser, id);
CREATE INDEX tournaments_by_wake ON tournaments (wake_at) WHERE wake_at IS NOT NULL;

CREATE TABLE tournament_entrants (
    tournament BLOB NOT NULL,
    player BLOB NOT NULL,
    place INTEGER NOT NULL,
    kind TEXT NOT NULL,
    lot INTEGER NOT NULL,
    entered_after INTEGER NOT NULL,
    present_after INTEGER NOT NULL,
    withdrawn INTEGER NOT NULL,
    PRIMARY KEY (tournament, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX tournament_entrants_by_player ON tournament_entrants (player, tournament);

CREATE TABLE tournament_rounds (
    tournament BLOB NOT NULL,
    round INTEGER NOT NULL,
    pairings TEXT NOT NULL,
    PRIMARY KEY (tournament, round)
) STRICT, WITHOUT ROWID;

-- The rooms whose results their tournaments have yet to take in.
CREATE TABLE tournament_boards (
    room BLOB PRIMARY KEY,
    tournament BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE cards (
    player BLOB PRIMARY KEY,
    tournament BLOB NOT NULL,
    hash BLOB NOT NULL UNIQUE,
    expires_at INTEGER NOT NULL,
    used INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The agents that have an auth:token.
CREATE TABLE agents (
    player BLOB PRIMARY KEY,
    token_hash BLOB NOT NULL UNIQUE,
    authors TEXT NOT NULL,
    description TEXT NOT NULL,
    rating REAL NOT NULL,
    deviation REAL NOT NULL,
    volatility REAL NOT NULL,
    games INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- A connection that waits for a game of free play. Whoever takes it up sets its room.
CREATE TABLE agent_seeks (
    id BLOB PRIMARY KEY,
    player BLOB NOT NULL,
    expires_at INTEGER NOT NULL,
    room BLOB
) STRICT, WITHOUT ROWID;

-- The games of free play that the ladder has yet to take in.
CREATE TABLE agent_games (
    room BLOB PRIMARY KEY
) STRICT, WITHOUT ROWID;
