-- Times are milliseconds since 1970.

CREATE TABLE players (
    id UUID PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    -- Set whenever a name or token changes, so that every process drops what it remembers of the player.
    changed_at BIGINT
);
CREATE INDEX players_by_change ON players (changed_at) WHERE changed_at IS NOT NULL;

INSERT INTO players (id, name, kind, created_at)
SELECT ('0000000000008000800000000000000' || level)::uuid, 'Bot ' || level, 'builtin', 0
FROM generate_series(1, 8) AS level;

CREATE TABLE tokens (
    hash BYTEA PRIMARY KEY,
    player UUID NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX tokens_by_player ON tokens (player);

CREATE TABLE sign_in_codes (
    player UUID PRIMARY KEY,
    hash BYTEA NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL
);

-- The truth about every room. The tables below it are indexes, written in the same commits.
CREATE TABLE events (
    room UUID NOT NULL,
    seq BIGINT NOT NULL,
    at BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (room, seq)
);

-- Only the unfinished ones.
CREATE TABLE rooms (
    id UUID PRIMARY KEY,
    public BOOLEAN NOT NULL,
    player0 UUID,
    player1 UUID,
    wake_at BIGINT NOT NULL
);
CREATE INDEX public_rooms ON rooms (id) WHERE public;
CREATE INDEX rooms_by_player0 ON rooms (player0, id);
CREATE INDEX rooms_by_player1 ON rooms (player1, id);
CREATE INDEX rooms_by_wake ON rooms (wake_at);

-- When each seat last had a socket on any node, for judging claims.
CREATE TABLE sightings (
    room UUID NOT NULL,
    seat BIGINT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (room, seat)
);

-- Only the finished ones.
CREATE TABLE matches (
    finished_at BIGINT NOT NULL,
    id UUID NOT NULL,
    game TEXT NOT NULL,
    listed BOOLEAN NOT NULL,
    player0 UUID,
    player1 UUID,
    winner BIGINT,
    reason TEXT NOT NULL,
    ply BIGINT NOT NULL,
    imported TEXT,
    PRIMARY KEY (finished_at, id)
);
CREATE INDEX listed_matches ON matches (finished_at, id) WHERE listed;
CREATE INDEX listed_matches_by_game ON matches (game, finished_at, id) WHERE listed;

-- A finished match, once for each player or for its importer. half_points is null if it doesn't count.
CREATE TABLE participations (
    player UUID NOT NULL,
    finished_at BIGINT NOT NULL,
    id UUID NOT NULL,
    opponent UUID,
    game TEXT NOT NULL,
    half_points BIGINT,
    listed BOOLEAN NOT NULL,
    PRIMARY KEY (player, finished_at, id)
);
CREATE INDEX listed_participations ON participations (player, finished_at, id) WHERE listed;
CREATE INDEX participations_by_opponent ON participations (player, opponent, finished_at, id, game, half_points);

-- A bot may have played millions, so these are counted as they happen.
CREATE TABLE totals (
    player UUID NOT NULL,
    game TEXT NOT NULL,
    half_points BIGINT NOT NULL,
    matches BIGINT NOT NULL,
    PRIMARY KEY (player, game, half_points)
);

CREATE TABLE idempotency_keys (
    player UUID NOT NULL,
    key TEXT NOT NULL,
    request_hash BYTEA NOT NULL,
    answer TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (player, key)
);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);

-- One row: the last time at which any node could commit.
CREATE TABLE heartbeat (at BIGINT);
INSERT INTO heartbeat VALUES (NULL);

CREATE TABLE outages (
    started_at BIGINT PRIMARY KEY,
    ended_at BIGINT NOT NULL
);
