-- Times are milliseconds since 1970.

CREATE TABLE players (
    id BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    -- Set whenever a name or token changes, so that every process drops what it remembers of the player.
    changed_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX players_by_change ON players (changed_at) WHERE changed_at IS NOT NULL;

INSERT INTO players (id, name, kind, created_at)
SELECT unhex('0000000000008000800000000000000' || column1), 'Bot ' || column1, 'builtin', 0
FROM (VALUES (1), (2), (3), (4), (5), (6), (7), (8));

CREATE TABLE tokens (
    hash BLOB PRIMARY KEY,
    player BLOB NOT NULL,
    created_at INTEGER NOT NULL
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
CREATE INDEX rooms_by_player0 ON rooms (player0, id);
CREATE INDEX rooms_by_player1 ON rooms (player1, id);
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
CREATE INDEX listed_matches_by_game ON matches (game, finished_at, id) WHERE listed;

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
