-- A table with no key can't be updated once it is published for replication. upgraded_at is format 1's last heartbeat.
ALTER TABLE heartbeat ADD COLUMN id BIGINT PRIMARY KEY DEFAULT 1, ADD COLUMN upgraded_at BIGINT;
UPDATE heartbeat SET upgraded_at = at;

-- How far the server's time is ahead of the system's clock, from each server time on. See `store/db/clock.rs`.
CREATE TABLE clock_offsets (
    since BIGINT PRIMARY KEY,
    ahead BIGINT NOT NULL
);

-- The seats that the game waits for after the event, as bits, so that lists need no replay. Null in format 1.
ALTER TABLE events ADD COLUMN to_move BIGINT;
