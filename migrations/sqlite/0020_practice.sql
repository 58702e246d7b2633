-- One row for each puzzle that a player has tried. Its id is difficulty-number.
CREATE TABLE puzzle_attempts (
    player BLOB NOT NULL,
    game TEXT NOT NULL,
    difficulty INTEGER NOT NULL,
    number INTEGER NOT NULL,
    -- These three are of the first try, and never change.
    tried_at INTEGER NOT NULL,
    first_try INTEGER NOT NULL,
    rating_change INTEGER NOT NULL,
    solved INTEGER NOT NULL,
    -- For a daily puzzle that was solved on its own day: that day, counted from 1970.
    streak_day INTEGER,
    -- It came from a guest by a merge, and no teacher sees it.
    is_merged INTEGER NOT NULL DEFAULT FALSE,
    PRIMARY KEY (player, game, difficulty, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX puzzle_attempts_by_time ON puzzle_attempts (player, tried_at);
CREATE INDEX puzzle_attempts_by_day ON puzzle_attempts (player, streak_day) WHERE streak_day IS NOT NULL;

-- tried and first_tries count the player's rows of puzzle_attempts.
CREATE TABLE puzzle_ratings (
    player BLOB NOT NULL,
    game TEXT NOT NULL,
    rating REAL NOT NULL,
    deviation REAL NOT NULL,
    volatility REAL NOT NULL,
    rated_at INTEGER NOT NULL,
    tried INTEGER NOT NULL,
    first_tries INTEGER NOT NULL,
    PRIMARY KEY (player, game)
) STRICT, WITHOUT ROWID;

-- The client names its lessons.
CREATE TABLE finished_lessons (
    player BLOB NOT NULL,
    game TEXT NOT NULL,
    lesson TEXT NOT NULL,
    finished_at INTEGER NOT NULL,
    is_merged INTEGER NOT NULL DEFAULT FALSE,
    PRIMARY KEY (player, game, lesson)
) STRICT, WITHOUT ROWID;
