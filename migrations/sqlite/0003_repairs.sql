-- What `melonpit check --repair` has changed. index_rows is what the indexes said of the room before, as JSON.
CREATE TABLE repairs (
    room BLOB NOT NULL,
    repaired_at INTEGER NOT NULL,
    fault TEXT NOT NULL,
    index_rows TEXT NOT NULL,
    PRIMARY KEY (room, repaired_at)
) STRICT, WITHOUT ROWID;

-- The events that a repair took out of a log. A damaged body need not be text.
CREATE TABLE set_aside_events (
    room BLOB NOT NULL,
    repaired_at INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    at INTEGER NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (room, repaired_at, seq)
) STRICT, WITHOUT ROWID;
