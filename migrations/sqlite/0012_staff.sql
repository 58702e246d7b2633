-- role is 'organiser', 'moderator' or 'administrator'. Only a person's account has one.
CREATE TABLE roles (
    player BLOB PRIMARY KEY,
    role TEXT NOT NULL,
    appointed_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Every act of power. actor is null for the command line, and details is a JSON object.
CREATE TABLE audit_log (
    at INTEGER NOT NULL,
    id BLOB NOT NULL,
    actor BLOB,
    action TEXT NOT NULL,
    subject BLOB,
    details TEXT NOT NULL,
    PRIMARY KEY (at, id)
) STRICT, WITHOUT ROWID;

-- Only those that an administrator has changed. value is JSON.
CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;
