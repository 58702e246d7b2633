-- category is 1 for a rated match, 2 for agents' free play, and otherwise 0. In a match that an earlier release has
-- stored, is_classified is null until the server has read category and tournament from the log.
-- ADD COLUMN and CREATE INDEX would read every row, so one damaged page would keep the database from opening. The
-- indexes of these columns are built afterwards, by `store/db/sqlite_indexes.rs`.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql, 'fair_start INTEGER,',
    'fair_start INTEGER, category INTEGER NOT NULL DEFAULT 0, tournament BLOB, is_classified INTEGER,')
WHERE name = 'matches';
UPDATE sqlite_schema SET sql = replace(sql, 'listed INTEGER NOT NULL,',
    'listed INTEGER NOT NULL, category INTEGER NOT NULL DEFAULT 0,')
WHERE name = 'participations';
PRAGMA writable_schema = RESET;

-- An agent's comment on a move. The author leads the key, so that a deletion needs no further index.
CREATE TABLE move_comments (
    author BLOB NOT NULL,
    room BLOB NOT NULL,
    turn INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (author, room, turn)
) STRICT, WITHOUT ROWID;
