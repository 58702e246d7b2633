-- The code that lets an account set a new password. Using it deletes it.
CREATE TABLE recovery_codes (
    player UUID PRIMARY KEY,
    hash BYTEA NOT NULL,
    created_at BIGINT NOT NULL
);
