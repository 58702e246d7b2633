-- Every change to a class, its teachers or its list locks this row first. chat is 'phrases', 'free' or 'off'.
CREATE TABLE classes (
    id BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    chat TEXT NOT NULL,
    open_play INTEGER NOT NULL,
    archived_at INTEGER,
    created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE class_teachers (
    class BLOB NOT NULL,
    player BLOB NOT NULL,
    PRIMARY KEY (class, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX class_teachers_by_player ON class_teachers (player, class);

-- The teacher's list. A row outlasts its pupil's removal, account or deletion, and keeps the teacher's name for them.
CREATE TABLE class_pupils (
    player BLOB PRIMARY KEY,
    class BLOB NOT NULL,
    name TEXT NOT NULL,
    -- The order of the list.
    place INTEGER NOT NULL DEFAULT 0,
    -- Whether a card has been used since the pupil's cards were last revoked.
    signed_in INTEGER NOT NULL DEFAULT FALSE,
    removed_at INTEGER,
    -- When the pupil made an account, or deleted themself.
    left_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX class_pupils_by_class ON class_pupils (class, place);

-- A code for each printing of a pupil's card. The table `cards` has those of pupils who belong to a tournament alone.
CREATE TABLE class_cards (
    hash BLOB PRIMARY KEY,
    player BLOB NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX class_cards_by_player ON class_cards (player);
CREATE INDEX class_cards_by_expiry ON class_cards (expires_at);

-- The organiser's name for a pupil of no class who has since made an account, or deleted themself.
CREATE TABLE former_pupil_names (
    player BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    -- Null for one whom a teacher has erased, and who is therefore 'Anonymous'.
    left_at INTEGER
) STRICT, WITHOUT ROWID;

CREATE TABLE tournament_classes (
    tournament BLOB NOT NULL,
    class BLOB NOT NULL,
    PRIMARY KEY (tournament, class)
) STRICT, WITHOUT ROWID;
CREATE INDEX tournament_classes_by_class ON tournament_classes (class, tournament);

-- The rooms that a teacher has paired. At abort_at one is aborted, unless both seats have moved.
CREATE TABLE friendly_games (
    room BLOB PRIMARY KEY,
    abort_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX friendly_games_by_abort ON friendly_games (abort_at) WHERE abort_at IS NOT NULL;
