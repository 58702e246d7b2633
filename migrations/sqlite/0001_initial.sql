-- Times are milliseconds since 1970.

CREATE TABLE players (
    id BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    -- Set whenever a name or token changes, so that every process drops what it remembers of the player.
    changed_at INTEGER,
    -- A banned player's tokens are kept, and refused.
    banned_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX players_by_change ON players (changed_at) WHERE changed_at IS NOT NULL;

INSERT INTO players (id, name, kind, created_at)
SELECT unhex('0000000000008000800000000000000' || column1), 'Bot ' || column1, 'builtin', 0
FROM (VALUES (1), (2), (3), (4), (5), (6), (7), (8));

CREATE TABLE tokens (
    hash BLOB PRIMARY KEY,
    player BLOB NOT NULL,
    created_at INTEGER NOT NULL,
    -- The User-Agent that signed in.
    device TEXT
) STRICT, WITHOUT ROWID;
CREATE INDEX tokens_by_player ON tokens (player);

CREATE TABLE sign_in_codes (
    player BLOB PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The truth about every room. The tables below it are indexes, written in the same commits.
CREATE TABLE events (
    room BLOB NOT NULL,
    seq INTEGER NOT NULL,
    at INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (room, seq)
) STRICT, WITHOUT ROWID;

-- Only the unfinished ones.
CREATE TABLE rooms (
    id BLOB PRIMARY KEY,
    public INTEGER NOT NULL,
    player0 BLOB,
    player1 BLOB,
    wake_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX public_rooms ON rooms (id) WHERE public;
CREATE INDEX open_games ON rooms (id) WHERE public AND (player0 IS NULL) <> (player1 IS NULL);
CREATE INDEX rooms_by_player0 ON rooms (player0, id) WHERE player0 IS NOT NULL;
CREATE INDEX rooms_by_player1 ON rooms (player1, id) WHERE player1 IS NOT NULL;
CREATE INDEX rooms_by_wake ON rooms (wake_at);

-- When each seat last had a socket on any node, for judging claims.
CREATE TABLE sightings (
    room BLOB NOT NULL,
    seat INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (room, seat)
) STRICT, WITHOUT ROWID;

-- Only the finished ones.
CREATE TABLE matches (
    finished_at INTEGER NOT NULL,
    id BLOB NOT NULL,
    game TEXT NOT NULL,
    listed INTEGER NOT NULL,
    player0 BLOB,
    player1 BLOB,
    winner INTEGER,
    reason TEXT NOT NULL,
    ply INTEGER NOT NULL,
    imported TEXT,
    PRIMARY KEY (finished_at, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX listed_matches ON matches (finished_at, id) WHERE listed;
CREATE INDEX matches_by_result ON matches
    (game, (CASE WHEN reason = 'aborted' THEN -1 WHEN winner IS NULL THEN 1 ELSE 2 END), listed, finished_at, id);

-- A finished match, once for each player or for its importer. half_points is null if it doesn't count.
CREATE TABLE participations (
    player BLOB NOT NULL,
    finished_at INTEGER NOT NULL,
    id BLOB NOT NULL,
    opponent BLOB,
    game TEXT NOT NULL,
    half_points INTEGER,
    listed INTEGER NOT NULL,
    PRIMARY KEY (player, finished_at, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX listed_participations ON participations (player, finished_at, id) WHERE listed;
CREATE INDEX participations_by_opponent ON participations (player, opponent, finished_at, id, game, half_points);
CREATE INDEX participations_by_result ON participations
    (player, game, (coalesce(half_points, CASE WHEN opponent IS NULL THEN -2 ELSE -1 END)), listed, finished_at, id);

-- A bot may have played millions, so these are counted as they happen.
CREATE TABLE totals (
    player BLOB NOT NULL,
    game TEXT NOT NULL,
    half_points INTEGER NOT NULL,
    matches INTEGER NOT NULL,
    PRIMARY KEY (player, game, half_points)
) STRICT, WITHOUT ROWID;

CREATE TABLE idempotency_keys (
    player BLOB NOT NULL,
    key TEXT NOT NULL,
    request_hash BLOB NOT NULL,
    answer TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (player, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);

-- One row: the last time at which any node could commit.
CREATE TABLE heartbeat (at INTEGER) STRICT;
INSERT INTO heartbeat VALUES (NULL);

CREATE TABLE outages (
    started_at INTEGER PRIMARY KEY,
    ended_at INTEGER NOT NULL
) STRICT;

-- The engine's review of a finished match, as JSON.
CREATE TABLE reviews (
    id BLOB PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;

-- A person has a password, and a bot an owner.
CREATE TABLE accounts (
    player BLOB PRIMARY KEY,
    name_key TEXT NOT NULL UNIQUE,
    password_hash TEXT,
    owner BLOB
) STRICT, WITHOUT ROWID;
CREATE INDEX accounts_by_owner ON accounts (owner) WHERE owner IS NOT NULL;

CREATE TABLE ratings (
    player BLOB NOT NULL,
    game TEXT NOT NULL,
    rating REAL NOT NULL,
    deviation REAL NOT NULL,
    volatility REAL NOT NULL,
    games INTEGER NOT NULL,
    rated_at INTEGER NOT NULL,
    -- Which leaderboard (none while banned), and the order on it.
    board TEXT,
    standing INTEGER NOT NULL,
    PRIMARY KEY (player, game)
) STRICT, WITHOUT ROWID;
CREATE INDEX leaderboards ON ratings (game, board, standing, player);

-- number counts a player's rated matches of one game, from 1.
CREATE TABLE rating_changes (
    player BLOB NOT NULL,
    game TEXT NOT NULL,
    number INTEGER NOT NULL,
    room BLOB NOT NULL,
    at INTEGER NOT NULL,
    rating INTEGER NOT NULL,
    change INTEGER NOT NULL,
    PRIMARY KEY (player, game, number)
) STRICT, WITHOUT ROWID;

-- One with no target is a seek: it waits for quick pairing. Closed ones are kept for a day, for streams that resume.
CREATE TABLE challenges (
    id BLOB PRIMARY KEY,
    maker BLOB NOT NULL,
    target BLOB,
    wish TEXT NOT NULL,
    rating INTEGER NOT NULL,
    status TEXT NOT NULL,
    bot INTEGER,
    room BLOB,
    created_at INTEGER NOT NULL,
    changed_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX challenges_by_maker ON challenges (maker);
CREATE INDEX challenges_by_target ON challenges (target) WHERE target IS NOT NULL;
CREATE INDEX challenges_by_change ON challenges (changed_at);
CREATE INDEX open_challenges ON challenges (expires_at) WHERE status = 'open';
CREATE INDEX open_seeks ON challenges (created_at) WHERE status = 'open' AND target IS NULL;

CREATE TABLE blocks (
    player BLOB NOT NULL,
    other BLOB NOT NULL,
    only_chat INTEGER NOT NULL,
    PRIMARY KEY (player, other)
) STRICT, WITHOUT ROWID;

-- muted0 and muted1 say which seats had muted the author.
CREATE TABLE chat (
    room BLOB NOT NULL,
    at INTEGER NOT NULL,
    id BLOB NOT NULL,
    author BLOB NOT NULL,
    circle TEXT NOT NULL,
    text TEXT NOT NULL,
    phrase TEXT,
    muted0 INTEGER NOT NULL,
    muted1 INTEGER NOT NULL,
    PRIMARY KEY (room, at, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX chat_by_age ON chat (at);
CREATE INDEX chat_by_author ON chat (author, at, id);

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
