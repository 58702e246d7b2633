-- hash is that of the link's secret. most_uses is null for any number.
CREATE TABLE invitations (
    id BLOB PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    note TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    most_uses INTEGER,
    uses INTEGER NOT NULL,
    revoked_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX invitations_by_age ON invitations (created_at, id);
CREATE INDEX invitations_by_expiry ON invitations (expires_at);

-- Who has used an invitation. A row outlasts its invitation. retry_hash is that of a guest's retry_key.
CREATE TABLE invited_players (
    player BLOB PRIMARY KEY,
    invitation BLOB NOT NULL,
    joined_at INTEGER NOT NULL,
    retry_hash BLOB
) STRICT, WITHOUT ROWID;
CREATE INDEX invited_players_by_invitation ON invited_players (invitation, joined_at, player);
CREATE INDEX invited_players_by_retry ON invited_players (retry_hash) WHERE retry_hash IS NOT NULL;

-- The agent was made on a closed site, so its own token doesn't let it in.
ALTER TABLE agents ADD COLUMN needs_member INTEGER NOT NULL DEFAULT 0;
