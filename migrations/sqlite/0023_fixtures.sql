-- The rooms that one player has opened for others. No log names the opener. The rest follows from the log, for queries.
CREATE TABLE fixtures (
    room BLOB PRIMARY KEY,
    opener BLOB NOT NULL,
    game TEXT NOT NULL,
    rated INTEGER NOT NULL,
    -- Who has each seat, or is awaited in it.
    player0 BLOB,
    player1 BLOB,
    status TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX fixtures_by_opener ON fixtures (opener, room);
CREATE INDEX fixtures_by_status ON fixtures (status, opener, room);

-- As in the wish, for queries.
ALTER TABLE challenges ADD COLUMN public INTEGER NOT NULL DEFAULT 0;

-- A fixture's opener challenges each reserved player to take their seat. rival is whom the other seat is reserved for.
ALTER TABLE challenges ADD COLUMN fixture BLOB;
ALTER TABLE challenges ADD COLUMN fixture_seat INTEGER;
ALTER TABLE challenges ADD COLUMN rival BLOB;
CREATE INDEX challenges_by_fixture ON challenges (fixture) WHERE fixture IS NOT NULL;
CREATE INDEX challenges_by_rival ON challenges (rival) WHERE rival IS NOT NULL;
CREATE INDEX cancelled_fixture_challenges ON challenges (fixture) WHERE status = 'cancelled' AND fixture IS NOT NULL;

-- The rooms that have ended, and have no place in the feed yet. See `store/queries/feed.rs`.
CREATE TABLE feed_queue (
    room BLOB PRIMARY KEY,
    finished_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE feed (
    place INTEGER PRIMARY KEY,
    room BLOB NOT NULL,
    finished_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
