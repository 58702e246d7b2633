-- The same columns as on Postgres, which needs the key. upgraded_at is format 1's last heartbeat.
ALTER TABLE heartbeat RENAME TO old_heartbeat;
CREATE TABLE heartbeat (
    at INTEGER,
    id INTEGER PRIMARY KEY,
    upgraded_at INTEGER
) STRICT;
INSERT INTO heartbeat SELECT at, 1, at FROM old_heartbeat;
DROP TABLE old_heartbeat;

-- How far the server's time is ahead of the system's clock, from each server time on. See `store/db/clock.rs`.
CREATE TABLE clock_offsets (
    since INTEGER PRIMARY KEY,
    ahead INTEGER NOT NULL
) STRICT;

-- The seats that the game waits for after the event, as bits, so that lists need no replay. Null in format 1.
-- ADD COLUMN would read every row of this STRICT table, so one damaged page would keep the database from opening.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql, 'body TEXT NOT NULL,', 'body TEXT NOT NULL, to_move INTEGER,')
WHERE name = 'events';
PRAGMA writable_schema = RESET;
