-- What a review rests on. The engine's knowledge is 0 for the reviews that are older than this column.
ALTER TABLE reviews ADD COLUMN knowledge INTEGER NOT NULL DEFAULT 0;
ALTER TABLE reviews ADD COLUMN proofs INTEGER NOT NULL DEFAULT 0;
-- How many of its searches ran short of time.
ALTER TABLE reviews ADD COLUMN cut_short INTEGER NOT NULL DEFAULT 0;

-- The fullest attempt with that knowledge, whether or not it gave a better review.
ALTER TABLE reviews ADD COLUMN table_bytes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE reviews ADD COLUMN lacks_tables INTEGER NOT NULL DEFAULT 1;
ALTER TABLE reviews ADD COLUMN attempt INTEGER NOT NULL DEFAULT 1;
-- When one that ran short of time may be repeated.
ALTER TABLE reviews ADD COLUMN retry_at INTEGER;
