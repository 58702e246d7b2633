-- A banned player's tokens are kept, and refused.
ALTER TABLE players ADD COLUMN banned_at INTEGER;
-- The User-Agent that signed in.
ALTER TABLE tokens ADD COLUMN device TEXT;

-- A person has a password, and a bot an owner.
CREATE TABLE accounts (
    player BLOB PRIMARY KEY,
    name_key TEXT NOT NULL UNIQUE,
    password_hash TEXT,
    owner BLOB
) STRICT, WITHOUT ROWID;
CREATE INDEX accounts_by_owner ON accounts (owner) WHERE owner IS NOT NULL;

CREATE TABLE ratings (
    player BLOB NOT NULL,
    game TEXT NOT NULL,
    rating REAL NOT NULL,
    deviation REAL NOT NULL,
    volatility REAL NOT NULL,
    games INTEGER NOT NULL,
    rated_at INTEGER NOT NULL,
    -- Which leaderboard (none while banned), and the order on it.
    board TEXT,
    standing INTEGER NOT NULL,
    PRIMARY KEY (player, game)
) STRICT, WITHOUT ROWID;
CREATE INDEX leaderboards ON ratings (game, board, standing, player);

-- number counts a player's rated matches of one game, from 1.
CREATE TABLE rating_changes (
    player BLOB NOT NULL,
    game TEXT NOT NULL,
    number INTEGER NOT NULL,
    room BLOB NOT NULL,
    at INTEGER NOT NULL,
    rating INTEGER NOT NULL,
    change INTEGER NOT NULL,
    PRIMARY KEY (player, game, number)
) STRICT, WITHOUT ROWID;

-- One with no target is a seek: it waits for quick pairing. Closed ones are kept for a day, for streams that resume.
CREATE TABLE challenges (
    id BLOB PRIMARY KEY,
    maker BLOB NOT NULL,
    target BLOB,
    wish TEXT NOT NULL,
    rating INTEGER NOT NULL,
    status TEXT NOT NULL,
    bot INTEGER,
    room BLOB,
    created_at INTEGER NOT NULL,
    changed_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX challenges_by_maker ON challenges (maker);
CREATE INDEX challenges_by_target ON challenges (target) WHERE target IS NOT NULL;
CREATE INDEX challenges_by_change ON challenges (changed_at);
CREATE INDEX open_challenges ON challenges (expires_at) WHERE status = 'open';
CREATE INDEX open_seeks ON challenges (created_at) WHERE status = 'open' AND target IS NULL;

CREATE INDEX open_games ON rooms (id) WHERE public AND (player0 IS NULL) <> (player1 IS NULL);

CREATE TABLE blocks (
    player BLOB NOT NULL,
    other BLOB NOT NULL,
    only_chat INTEGER NOT NULL,
    PRIMARY KEY (player, other)
) STRICT, WITHOUT ROWID;

-- muted0 and muted1 say which seats had muted the author.
CREATE TABLE chat (
    room BLOB NOT NULL,
    at INTEGER NOT NULL,
    id BLOB NOT NULL,
    author BLOB NOT NULL,
    circle TEXT NOT NULL,
    text TEXT NOT NULL,
    phrase TEXT,
    muted0 INTEGER NOT NULL,
    muted1 INTEGER NOT NULL,
    PRIMARY KEY (room, at, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX chat_by_age ON chat (at);
CREATE INDEX chat_by_author ON chat (author, at, id);
