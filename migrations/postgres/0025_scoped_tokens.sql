-- Accounts' tokens for their programs. They are kept apart from `tokens`, so that nothing takes one for a device's.
CREATE TABLE scoped_tokens (
    hash BYTEA PRIMARY KEY,
    id UUID NOT NULL,
    player UUID NOT NULL,
    name TEXT NOT NULL,
    scope TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    last_used_at BIGINT
);
CREATE INDEX scoped_tokens_by_player ON scoped_tokens (player);
