-- What tells an imported match from another, so that a second import doesn't double it. `participations` says whose it is.
CREATE TABLE import_fingerprints (
    room BLOB PRIMARY KEY,
    finished_at INTEGER NOT NULL,
    fingerprint BLOB NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX imports_by_fingerprint ON import_fingerprints (fingerprint);
