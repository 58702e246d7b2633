-- Each connection of an agent that wants games, on any node.
CREATE TABLE agent_connections (
    id BLOB PRIMARY KEY,
    player BLOB NOT NULL,
    opened_at INTEGER NOT NULL,
    -- Its node renews it, so a dead node's agents soon count as gone.
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX agent_connections_by_player ON agent_connections (player);

-- A seek's expires_at is when it gets a game at the latest. One with no connection is an older node's.
ALTER TABLE agent_seeks ADD COLUMN connection BLOB;
ALTER TABLE agent_seeks ADD COLUMN posted_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE agent_seeks ADD COLUMN last_opponent BLOB;
ALTER TABLE agent_seeks ADD COLUMN was_slow INTEGER NOT NULL DEFAULT 0;
-- Null while the agent is playing a built-in bot already.
ALTER TABLE agent_seeks ADD COLUMN bot_level INTEGER;

-- The pairs that have met in free play lately. player0 is the lower id.
CREATE TABLE agent_meetings (
    player0 BLOB NOT NULL,
    player1 BLOB NOT NULL,
    games INTEGER NOT NULL,
    met_at INTEGER NOT NULL,
    PRIMARY KEY (player0, player1)
) STRICT, WITHOUT ROWID;
CREATE INDEX agent_meetings_by_time ON agent_meetings (met_at);
