-- What `melonpit check --repair` has changed. index_rows is what the indexes said of the room before, as JSON.
CREATE TABLE repairs (
    room UUID NOT NULL,
    repaired_at BIGINT NOT NULL,
    fault TEXT NOT NULL,
    index_rows TEXT NOT NULL,
    PRIMARY KEY (room, repaired_at)
);

-- The events that a repair took out of a log. A damaged body need not be text.
CREATE TABLE set_aside_events (
    room UUID NOT NULL,
    repaired_at BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    at BIGINT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (room, repaired_at, seq)
);
