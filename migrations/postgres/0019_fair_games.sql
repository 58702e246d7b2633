-- Null in the matches that ended before there were fair starts.
ALTER TABLE matches ADD COLUMN fair_start BOOLEAN;

-- A rating that has run away starts again. The leaderboards and the ladder are sorted by what is stored.
UPDATE ratings SET rating = 1500, deviation = 350, volatility = 0.06, standing = 1500
WHERE rating NOT BETWEEN 0 AND 4000;
UPDATE agents SET rating = 1500, deviation = 350, volatility = 0.06 WHERE rating NOT BETWEEN 0 AND 4000;
UPDATE agents SET deviation = 350 WHERE deviation > 350;
