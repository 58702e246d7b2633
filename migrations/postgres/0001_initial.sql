-- Times are milliseconds since 1970.

CREATE TABLE players (
    id UUID PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    -- Set whenever a name or token changes, so that every process drops what it remembers of the player.
    changed_at BIGINT,
    -- A banned player's tokens are kept, and refused.
    banned_at BIGINT
);
CREATE INDEX players_by_change ON players (changed_at) WHERE changed_at IS NOT NULL;

INSERT INTO players (id, name, kind, created_at)
SELECT ('0000000000008000800000000000000' || level)::uuid, 'Bot ' || level, 'builtin', 0
FROM generate_series(1, 8) AS level;

CREATE TABLE tokens (
    hash BYTEA PRIMARY KEY,
    player UUID NOT NULL,
    created_at BIGINT NOT NULL,
    -- The User-Agent that signed in.
    device TEXT
);
CREATE INDEX tokens_by_player ON tokens (player);

CREATE TABLE sign_in_codes (
    player UUID PRIMARY KEY,
    hash BYTEA NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL
);

-- The truth about every room. The tables below it are indexes, written in the same commits.
CREATE TABLE events (
    room UUID NOT NULL,
    seq BIGINT NOT NULL,
    at BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (room, seq)
);

-- Only the unfinished ones.
CREATE TABLE rooms (
    id UUID PRIMARY KEY,
    public BOOLEAN NOT NULL,
    player0 UUID,
    player1 UUID,
    wake_at BIGINT NOT NULL
);
CREATE INDEX public_rooms ON rooms (id) WHERE public;
CREATE INDEX open_games ON rooms (id) WHERE public AND (player0 IS NULL) <> (player1 IS NULL);
CREATE INDEX rooms_by_player0 ON rooms (player0, id) WHERE player0 IS NOT NULL;
CREATE INDEX rooms_by_player1 ON rooms (player1, id) WHERE player1 IS NOT NULL;
CREATE INDEX rooms_by_wake ON rooms (wake_at);

-- When each seat last had a socket on any node, for judging claims.
CREATE TABLE sightings (
    room UUID NOT NULL,
    seat BIGINT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (room, seat)
);

-- Only the finished ones.
CREATE TABLE matches (
    finished_at BIGINT NOT NULL,
    id UUID NOT NULL,
    game TEXT NOT NULL,
    listed BOOLEAN NOT NULL,
    player0 UUID,
    player1 UUID,
    winner BIGINT,
    reason TEXT NOT NULL,
    ply BIGINT NOT NULL,
    imported TEXT,
    PRIMARY KEY (finished_at, id)
);
CREATE INDEX listed_matches ON matches (finished_at, id) WHERE listed;
CREATE INDEX matches_by_result ON matches
    (game, (CASE WHEN reason = 'aborted' THEN -1 WHEN winner IS NULL THEN 1 ELSE 2 END), listed, finished_at, id);

-- A finished match, once for each player or for its importer. half_points is null if it doesn't count.
CREATE TABLE participations (
    player UUID NOT NULL,
    finished_at BIGINT NOT NULL,
    id UUID NOT NULL,
    opponent UUID,
    game TEXT NOT NULL,
    half_points BIGINT,
    listed BOOLEAN NOT NULL,
    PRIMARY KEY (player, finished_at, id)
);
CREATE INDEX listed_participations ON participations (player, finished_at, id) WHERE listed;
CREATE INDEX participations_by_opponent ON participations (player, opponent, finished_at, id, game, half_points);
CREATE INDEX participations_by_result ON participations
    (player, game, (coalesce(half_points, CASE WHEN opponent IS NULL THEN -2 ELSE -1 END)), listed, finished_at, id);

-- A bot may have played millions, so these are counted as they happen.
CREATE TABLE totals (
    player UUID NOT NULL,
    game TEXT NOT NULL,
    half_points BIGINT NOT NULL,
    matches BIGINT NOT NULL,
    PRIMARY KEY (player, game, half_points)
);

CREATE TABLE idempotency_keys (
    player UUID NOT NULL,
    key TEXT NOT NULL,
    request_hash BYTEA NOT NULL,
    answer TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (player, key)
);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);

-- One row: the last time at which any node could commit.
CREATE TABLE heartbeat (at BIGINT);
INSERT INTO heartbeat VALUES (NULL);

CREATE TABLE outages (
    started_at BIGINT PRIMARY KEY,
    ended_at BIGINT NOT NULL
);

-- The engine's review of a finished match, as JSON.
CREATE TABLE reviews (
    id UUID PRIMARY KEY,
    body TEXT NOT NULL
);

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

CREATE TABLE tournaments (
    id UUID PRIMARY KEY,
    -- Every change is a compare-and-set of this, in one commit with the rows below and the rooms that it opens.
    version BIGINT NOT NULL,
    organiser UUID NOT NULL,
    created_at BIGINT NOT NULL,
    settings TEXT NOT NULL,
    status TEXT NOT NULL,
    next_round_at BIGINT,
    -- The rest follows from the above, for queries.
    public BOOLEAN NOT NULL,
    chat BOOLEAN NOT NULL,
    changed_at BIGINT NOT NULL,
    wake_at BIGINT
);
CREATE INDEX public_tournaments ON tournaments (id) WHERE public;
CREATE INDEX tournaments_by_organiser ON tournaments (organiser, id);
CREATE INDEX tournaments_by_wake ON tournaments (wake_at) WHERE wake_at IS NOT NULL;

CREATE TABLE tournament_entrants (
    tournament UUID NOT NULL,
    player UUID NOT NULL,
    place BIGINT NOT NULL,
    kind TEXT NOT NULL,
    lot BIGINT NOT NULL,
    entered_after BIGINT NOT NULL,
    present_after BIGINT NOT NULL,
    withdrawn BOOLEAN NOT NULL,
    PRIMARY KEY (tournament, player)
);
CREATE INDEX tournament_entrants_by_player ON tournament_entrants (player, tournament);

CREATE TABLE tournament_rounds (
    tournament UUID NOT NULL,
    round BIGINT NOT NULL,
    pairings TEXT NOT NULL,
    PRIMARY KEY (tournament, round)
);

-- The rooms whose results their tournaments have yet to take in.
CREATE TABLE tournament_boards (
    room UUID PRIMARY KEY,
    tournament UUID NOT NULL
);

CREATE TABLE cards (
    player UUID PRIMARY KEY,
    tournament UUID NOT NULL,
    hash BYTEA NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL,
    used BOOLEAN NOT NULL
);

-- The agents that have an auth:token.
CREATE TABLE agents (
    player UUID PRIMARY KEY,
    token_hash BYTEA NOT NULL UNIQUE,
    authors TEXT NOT NULL,
    description TEXT NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    deviation DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    games BIGINT NOT NULL
);

-- A connection that waits for a game of free play. Whoever takes it up sets its room.
CREATE TABLE agent_seeks (
    id UUID PRIMARY KEY,
    player UUID NOT NULL,
    expires_at BIGINT NOT NULL,
    room UUID
);

-- The games of free play that the ladder has yet to take in.
CREATE TABLE agent_games (
    room UUID PRIMARY KEY
);
