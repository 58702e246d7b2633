-- One row: the private P-256 key that signs every node's pushes.
CREATE TABLE push_key (
    id BIGINT PRIMARY KEY,
    secret BYTEA NOT NULL
);

-- One holds only while its token does. A device that several players share has a row for each.
CREATE TABLE push_subscriptions (
    id UUID PRIMARY KEY,
    player UUID NOT NULL,
    token BYTEA NOT NULL,
    endpoint TEXT NOT NULL,
    -- The push service that the endpoint belongs to.
    service TEXT NOT NULL,
    public_key BYTEA NOT NULL,
    auth_secret BYTEA NOT NULL,
    language TEXT NOT NULL,
    renewed_at BIGINT NOT NULL
);
CREATE UNIQUE INDEX push_subscriptions_by_endpoint ON push_subscriptions (endpoint, player);
CREATE INDEX push_subscriptions_by_player ON push_subscriptions (player);
CREATE INDEX push_subscriptions_by_renewal ON push_subscriptions (renewed_at);

-- The pushes that are still to be sent, each written in the commit that causes it. subject is a room or a challenge.
CREATE TABLE pushes (
    subscription UUID NOT NULL,
    subject UUID NOT NULL,
    kind TEXT NOT NULL,
    seq BIGINT NOT NULL,
    turn BIGINT NOT NULL,
    at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    PRIMARY KEY (subscription, subject, kind)
);
CREATE INDEX pushes_by_due ON pushes (due_at);
