CREATE TABLE tournaments (
    id UUID PRIMARY KEY,
    -- Every change is a compare-and-set of this, in one commit with the rows below and the rooms that it opens.
    version BIGINT NOT NULL,
    organiser UUID NOT NULL,
    created_at BIGINT NOT NULL,
    settings TEXT NOT NULL,
    status TEXT NOT NULL,
    next_round_at BIGINT,
    -- The rest follows from the above, for queries.
    public BOOLEAN NOT NULL,
    chat BOOLEAN NOT NULL,
    changed_at BIGINT NOT NULL,
    wake_at BIGINT
);
CREATE INDEX public_tournaments ON tournaments (id) WHERE public;
CREATE INDEX tournaments_by_organiser ON tournaments (organiser, id);
CREATE INDEX tournaments_by_wake ON tournaments (wake_at) WHERE wake_at IS NOT NULL;

CREATE TABLE tournament_entrants (
    tournament UUID NOT NULL,
    player UUID NOT NULL,
    place BIGINT NOT NULL,
    kind TEXT NOT NULL,
    lot BIGINT NOT NULL,
    entered_after BIGINT NOT NULL,
    present_after BIGINT NOT NULL,
    withdrawn BOOLEAN NOT NULL,
    PRIMARY KEY (tournament, player)
);
CREATE INDEX tournament_entrants_by_player ON tournament_entrants (player, tournament);

CREATE TABLE tournament_rounds (
    tournament UUID NOT NULL,
    round BIGINT NOT NULL,
    pairings TEXT NOT NULL,
    PRIMARY KEY (tournament, round)
);

-- The rooms whose results their tournaments have yet to take in.
CREATE TABLE tournament_boards (
    room UUID PRIMARY KEY,
    tournament UUID NOT NULL
);

CREATE TABLE cards (
    player UUID PRIMARY KEY,
    tournament UUID NOT NULL,
    hash BYTEA NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL,
    used BOOLEAN NOT NULL
);

-- The agents that have an auth:token.
CREATE TABLE agents (
    player UUID PRIMARY KEY,
    token_hash BYTEA NOT NULL UNIQUE,
    authors TEXT NOT NULL,
    description TEXT NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    deviation DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    games BIGINT NOT NULL
);

-- A connection that waits for a game of free play. Whoever takes it up sets its room.
CREATE TABLE agent_seeks (
    id UUID PRIMARY KEY,
    player UUID NOT NULL,
    expires_at BIGINT NOT NULL,
    room UUID
);

-- The games of free play that the ladder has yet to take in.
CREATE TABLE agent_games (
    room UUID PRIMARY KEY
);
