-- Each connection of an agent that wants games, on any node.
CREATE TABLE agent_connections (
    id UUID PRIMARY KEY,
    player UUID NOT NULL,
    opened_at BIGINT NOT NULL,
    -- Its node renews it, so a dead node's agents soon count as gone.
    expires_at BIGINT NOT NULL
);
CREATE INDEX agent_connections_by_player ON agent_connections (player);

-- A seek's expires_at is when it gets a game at the latest. One with no connection is an older node's.
ALTER TABLE agent_seeks ADD COLUMN connection UUID;
ALTER TABLE agent_seeks ADD COLUMN posted_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE agent_seeks ADD COLUMN last_opponent UUID;
ALTER TABLE agent_seeks ADD COLUMN was_slow BOOLEAN NOT NULL DEFAULT FALSE;
-- Null while the agent is playing a built-in bot already.
ALTER TABLE agent_seeks ADD COLUMN bot_level BIGINT;

-- The pairs that have met in free play lately. player0 is the lower id.
CREATE TABLE agent_meetings (
    player0 UUID NOT NULL,
    player1 UUID NOT NULL,
    games BIGINT NOT NULL,
    met_at BIGINT NOT NULL,
    PRIMARY KEY (player0, player1)
);
CREATE INDEX agent_meetings_by_time ON agent_meetings (met_at);
