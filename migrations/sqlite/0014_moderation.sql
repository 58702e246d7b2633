-- Set by a forced rename. Until it is cleared, only the staff can change the name.
ALTER TABLE players ADD COLUMN name_locked_at INTEGER;
CREATE INDEX players_by_age ON players (created_at, id) WHERE kind <> 'deleted';
CREATE INDEX banned_players ON players (created_at, id) WHERE banned_at IS NOT NULL;

CREATE INDEX audit_log_by_subject ON audit_log (subject, at, id) WHERE subject IS NOT NULL;

-- The links that make the first administrator. Each start that finds none adds one.
CREATE TABLE setup_links (
    hash BLOB PRIMARY KEY,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
