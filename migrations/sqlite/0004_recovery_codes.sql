-- The code that lets an account set a new password. Using it deletes it.
CREATE TABLE recovery_codes (
    player BLOB PRIMARY KEY,
    hash BLOB NOT NULL,
    created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
