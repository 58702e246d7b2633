-- hash is that of the link's secret. most_uses is null for any number.
CREATE TABLE invitations (
    id UUID PRIMARY KEY,
    hash BYTEA NOT NULL UNIQUE,
    note TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    most_uses BIGINT,
    uses BIGINT NOT NULL,
    revoked_at BIGINT
);
CREATE INDEX invitations_by_age ON invitations (created_at, id);
CREATE INDEX invitations_by_expiry ON invitations (expires_at);

-- Who has used an invitation. A row outlasts its invitation. retry_hash is that of a guest's retry_key.
CREATE TABLE invited_players (
    player UUID PRIMARY KEY,
    invitation UUID NOT NULL,
    joined_at BIGINT NOT NULL,
    retry_hash BYTEA
);
CREATE INDEX invited_players_by_invitation ON invited_players (invitation, joined_at, player);
CREATE INDEX invited_players_by_retry ON invited_players (retry_hash) WHERE retry_hash IS NOT NULL;

-- The agent was made on a closed site, so its own token doesn't let it in.
ALTER TABLE agents ADD COLUMN needs_member BOOLEAN NOT NULL DEFAULT FALSE;
