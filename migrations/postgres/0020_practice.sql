-- One row for each puzzle that a player has tried. Its id is difficulty-number.
CREATE TABLE puzzle_attempts (
    player UUID NOT NULL,
    game TEXT NOT NULL,
    difficulty BIGINT NOT NULL,
    number BIGINT NOT NULL,
    -- These three are of the first try, and never change.
    tried_at BIGINT NOT NULL,
    first_try BOOLEAN NOT NULL,
    rating_change BIGINT NOT NULL,
    solved BOOLEAN NOT NULL,
    -- For a daily puzzle that was solved on its own day: that day, counted from 1970.
    streak_day BIGINT,
    -- It came from a guest by a merge, and no teacher sees it.
    is_merged BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (player, game, difficulty, number)
);
CREATE INDEX puzzle_attempts_by_time ON puzzle_attempts (player, tried_at);
CREATE INDEX puzzle_attempts_by_day ON puzzle_attempts (player, streak_day) WHERE streak_day IS NOT NULL;

-- tried and first_tries count the player's rows of puzzle_attempts.
CREATE TABLE puzzle_ratings (
    player UUID NOT NULL,
    game TEXT NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    deviation DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    rated_at BIGINT NOT NULL,
    tried BIGINT NOT NULL,
    first_tries BIGINT NOT NULL,
    PRIMARY KEY (player, game)
);

-- The client names its lessons.
CREATE TABLE finished_lessons (
    player UUID NOT NULL,
    game TEXT NOT NULL,
    lesson TEXT NOT NULL,
    finished_at BIGINT NOT NULL,
    is_merged BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (player, game, lesson)
);
