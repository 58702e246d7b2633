-- What the charts show of a day that is over. A day is named by its bounds, since each time zone has its own.
CREATE TABLE daily_counts (
    starts_at INTEGER NOT NULL,
    ends_at INTEGER NOT NULL,
    games INTEGER NOT NULL,
    players INTEGER NOT NULL,
    PRIMARY KEY (starts_at, ends_at)
) STRICT, WITHOUT ROWID;

-- What is wrong on each node, for the other nodes to show. A server on SQLite writes nothing here.
CREATE TABLE node_warnings (
    -- Drawn by lot at the node's start.
    node INTEGER PRIMARY KEY,
    -- A JSON list.
    warnings TEXT NOT NULL,
    -- The node renews it, so a dead node's warnings soon go.
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
