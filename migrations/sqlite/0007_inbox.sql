-- The rooms in which a player has been written to, or offered a rematch. No move writes here.
CREATE TABLE inbox_marks (
    player BLOB NOT NULL,
    room BLOB NOT NULL,
    -- Lines of chat up to this time are read.
    chat_read_at INTEGER NOT NULL,
    -- Only says where to look. The room's log is the truth.
    has_rematch_offer INTEGER NOT NULL,
    -- Every node polls for these two, to tell the player's event streams.
    changed_at INTEGER NOT NULL,
    version INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (player, room)
) STRICT, WITHOUT ROWID;
CREATE INDEX inbox_marks_by_change ON inbox_marks (changed_at);
