-- What tells an imported match from another, so that a second import doesn't double it. `participations` says whose it is.
CREATE TABLE import_fingerprints (
    room UUID PRIMARY KEY,
    finished_at BIGINT NOT NULL,
    fingerprint BYTEA NOT NULL
);
CREATE INDEX imports_by_fingerprint ON import_fingerprints (fingerprint);
