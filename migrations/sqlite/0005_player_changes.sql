-- The feed that every node follows. The subject is a player, or for the kind 'chat' a room. See `queries/changes.rs`.
CREATE TABLE player_changes (
    at INTEGER NOT NULL,
    id BLOB NOT NULL,
    subject BLOB NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (at, id, subject)
) STRICT, WITHOUT ROWID;

-- A player who is being deleted, or a guest whose games pass to an heir. Any node carries on with an unfinished one.
CREATE TABLE departures (
    player BLOB PRIMARY KEY,
    heir BLOB,
    -- The guest's token, by which a repeated request finds its answer.
    token_hash BLOB UNIQUE,
    games INTEGER NOT NULL,
    worked_at INTEGER NOT NULL,
    finished_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX unfinished_departures ON departures (worked_at) WHERE finished_at IS NULL;

-- What each account's name looks like. Older accounts may share one. A start fills in those that are missing.
CREATE TABLE name_skeletons (
    skeleton TEXT NOT NULL,
    player BLOB NOT NULL,
    PRIMARY KEY (skeleton, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX name_skeletons_by_player ON name_skeletons (player);
