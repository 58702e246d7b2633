-- Every change to a class, its teachers or its list locks this row first. chat is 'phrases', 'free' or 'off'.
CREATE TABLE classes (
    id UUID PRIMARY KEY,
    name TEXT NOT NULL,
    chat TEXT NOT NULL,
    open_play BOOLEAN NOT NULL,
    archived_at BIGINT,
    created_at BIGINT NOT NULL
);

CREATE TABLE class_teachers (
    class UUID NOT NULL,
    player UUID NOT NULL,
    PRIMARY KEY (class, player)
);
CREATE INDEX class_teachers_by_player ON class_teachers (player, class);

-- The teacher's list. A row outlasts its pupil's removal, account or deletion, and keeps the teacher's name for them.
CREATE TABLE class_pupils (
    player UUID PRIMARY KEY,
    class UUID NOT NULL,
    name TEXT NOT NULL,
    -- The order of the list.
    place BIGINT NOT NULL DEFAULT 0,
    -- Whether a card has been used since the pupil's cards were last revoked.
    signed_in BOOLEAN NOT NULL DEFAULT FALSE,
    removed_at BIGINT,
    -- When the pupil made an account, or deleted themself.
    left_at BIGINT
);
CREATE INDEX class_pupils_by_class ON class_pupils (class, place);

-- A code for each printing of a pupil's card. The table `cards` has those of pupils who belong to a tournament alone.
CREATE TABLE class_cards (
    hash BYTEA PRIMARY KEY,
    player UUID NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX class_cards_by_player ON class_cards (player);
CREATE INDEX class_cards_by_expiry ON class_cards (expires_at);

-- The organiser's name for a pupil of no class who has since made an account, or deleted themself.
CREATE TABLE former_pupil_names (
    player UUID PRIMARY KEY,
    name TEXT NOT NULL,
    -- Null for one whom a teacher has erased, and who is therefore 'Anonymous'.
    left_at BIGINT
);

CREATE TABLE tournament_classes (
    tournament UUID NOT NULL,
    class UUID NOT NULL,
    PRIMARY KEY (tournament, class)
);
CREATE INDEX tournament_classes_by_class ON tournament_classes (class, tournament);

-- The rooms that a teacher has paired. At abort_at one is aborted, unless both seats have moved.
CREATE TABLE friendly_games (
    room UUID PRIMARY KEY,
    abort_at BIGINT
);
CREATE INDEX friendly_games_by_abort ON friendly_games (abort_at) WHERE abort_at IS NOT NULL;
