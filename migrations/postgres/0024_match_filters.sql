-- category is 1 for a rated match, 2 for agents' free play, and otherwise 0. In a match that an earlier release has
-- stored, is_classified is null until the server has read category and tournament from the log.
ALTER TABLE matches ADD COLUMN category BIGINT NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN tournament UUID;
ALTER TABLE matches ADD COLUMN is_classified BOOLEAN;
ALTER TABLE participations ADD COLUMN category BIGINT NOT NULL DEFAULT 0;
CREATE INDEX unclassified_matches ON matches (finished_at, id) WHERE is_classified IS NULL;
CREATE INDEX matches_by_tournament ON matches (tournament, finished_at, id) WHERE tournament IS NOT NULL;

-- The category joins the indexes that there are, so that it costs a match no further row.
DROP INDEX listed_matches;
DROP INDEX matches_by_result;
DROP INDEX listed_participations;
DROP INDEX participations_by_result;
CREATE INDEX listed_matches ON matches (category, finished_at, id) WHERE listed;
CREATE INDEX matches_by_result ON matches
    (game, (CASE WHEN reason = 'aborted' THEN -1 WHEN winner IS NULL THEN 1 ELSE 2 END), listed, category,
     finished_at, id);
CREATE INDEX listed_participations ON participations (player, category, finished_at, id) WHERE listed;
CREATE INDEX participations_by_result ON participations
    (player, game, (coalesce(half_points, CASE WHEN opponent IS NULL THEN -2 ELSE -1 END)), listed, category,
     finished_at, id);

-- An agent's comment on a move. The author leads the key, so that a deletion needs no further index.
CREATE TABLE move_comments (
    author UUID NOT NULL,
    room UUID NOT NULL,
    turn BIGINT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (author, room, turn)
);
