-- A banned player's tokens are kept, and refused.
ALTER TABLE players ADD COLUMN banned_at BIGINT;
-- The User-Agent that signed in.
ALTER TABLE tokens ADD COLUMN device TEXT;

-- A person has a password, and a bot an owner.
CREATE TABLE accounts (
    player UUID PRIMARY KEY,
    name_key TEXT COLLATE "C" NOT NULL UNIQUE,
    password_hash TEXT,
    owner UUID
);
CREATE INDEX accounts_by_owner ON accounts (owner) WHERE owner IS NOT NULL;

CREATE TABLE ratings (
    player UUID NOT NULL,
    game TEXT NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    deviation DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    games BIGINT NOT NULL,
    rated_at BIGINT NOT NULL,
    -- Which leaderboard (none while banned), and the order on it.
    board TEXT,
    standing BIGINT NOT NULL,
    PRIMARY KEY (player, game)
);
CREATE INDEX leaderboards ON ratings (game, board, standing, player);

-- number counts a player's rated matches of one game, from 1.
CREATE TABLE rating_changes (
    player UUID NOT NULL,
    game TEXT NOT NULL,
    number BIGINT NOT NULL,
    room UUID NOT NULL,
    at BIGINT NOT NULL,
    rating BIGINT NOT NULL,
    change BIGINT NOT NULL,
    PRIMARY KEY (player, game, number)
);

-- One with no target is a seek: it waits for quick pairing. Closed ones are kept for a day, for streams that resume.
CREATE TABLE challenges (
    id UUID PRIMARY KEY,
    maker UUID NOT NULL,
    target UUID,
    wish TEXT NOT NULL,
    rating BIGINT NOT NULL,
    status TEXT NOT NULL,
    bot BIGINT,
    room UUID,
    created_at BIGINT NOT NULL,
    changed_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX challenges_by_maker ON challenges (maker);
CREATE INDEX challenges_by_target ON challenges (target) WHERE target IS NOT NULL;
CREATE INDEX challenges_by_change ON challenges (changed_at);
CREATE INDEX open_challenges ON challenges (expires_at) WHERE status = 'open';
CREATE INDEX open_seeks ON challenges (created_at) WHERE status = 'open' AND target IS NULL;

CREATE INDEX open_games ON rooms (id) WHERE public AND (player0 IS NULL) <> (player1 IS NULL);

CREATE TABLE blocks (
    player UUID NOT NULL,
    other UUID NOT NULL,
    only_chat BOOLEAN NOT NULL,
    PRIMARY KEY (player, other)
);

-- muted0 and muted1 say which seats had muted the author.
CREATE TABLE chat (
    room UUID NOT NULL,
    at BIGINT NOT NULL,
    id UUID NOT NULL,
    author UUID NOT NULL,
    circle TEXT NOT NULL,
    text TEXT NOT NULL,
    phrase TEXT,
    muted0 BOOLEAN NOT NULL,
    muted1 BOOLEAN NOT NULL,
    PRIMARY KEY (room, at, id)
);
CREATE INDEX chat_by_age ON chat (at);
CREATE INDEX chat_by_author ON chat (author, at, id);
