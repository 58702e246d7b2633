-- One row. tag is in the name of each scheduled backup, so that two databases never take each other's for their own.
-- The rest is how a node whose backups fail tells the others.
CREATE TABLE backup_state (
    tag TEXT PRIMARY KEY,
    failed_at INTEGER,
    failure TEXT,
    failure_expires_at INTEGER
) STRICT, WITHOUT ROWID;
INSERT INTO backup_state (tag) VALUES (lower(hex(randomblob(4))));
