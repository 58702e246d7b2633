-- Accounts' tokens for their programs. They are kept apart from `tokens`, so that nothing takes one for a device's.
CREATE TABLE scoped_tokens (
    hash BLOB PRIMARY KEY,
    id BLOB NOT NULL,
    player BLOB NOT NULL,
    name TEXT NOT NULL,
    scope TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    last_used_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX scoped_tokens_by_player ON scoped_tokens (player);
