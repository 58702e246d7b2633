-- The feed that every node follows. The subject is a player, or for the kind 'chat' a room. See `queries/changes.rs`.
CREATE TABLE player_changes (
    at BIGINT NOT NULL,
    id UUID NOT NULL,
    subject UUID NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (at, id, subject)
);

-- A player who is being deleted, or a guest whose games pass to an heir. Any node carries on with an unfinished one.
CREATE TABLE departures (
    player UUID PRIMARY KEY,
    heir UUID,
    -- The guest's token, by which a repeated request finds its answer.
    token_hash BYTEA UNIQUE,
    games BIGINT NOT NULL,
    worked_at BIGINT NOT NULL,
    finished_at BIGINT
);
CREATE INDEX unfinished_departures ON departures (worked_at) WHERE finished_at IS NULL;

-- What each account's name looks like. Older accounts may share one. A start fills in those that are missing.
CREATE TABLE name_skeletons (
    skeleton TEXT COLLATE "C" NOT NULL,
    player UUID NOT NULL,
    PRIMARY KEY (skeleton, player)
);
CREATE INDEX name_skeletons_by_player ON name_skeletons (player);
