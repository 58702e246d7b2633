-- The set start, which is also in the settings.
ALTER TABLE tournaments ADD COLUMN starts_at INTEGER;
-- When an arena's time is up.
ALTER TABLE tournaments ADD COLUMN ends_at INTEGER;
-- No game begins any more, and the tournament finishes when those in play have.
ALTER TABLE tournaments ADD COLUMN ending INTEGER NOT NULL DEFAULT 0;

-- With these two, an arena is paired without reading its finished games.
ALTER TABLE tournament_entrants ADD COLUMN arena TEXT;
ALTER TABLE tournament_boards ADD COLUMN round INTEGER;
