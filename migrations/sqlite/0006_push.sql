-- One row: the private P-256 key that signs every node's pushes.
CREATE TABLE push_key (
    id INTEGER PRIMARY KEY,
    secret BLOB NOT NULL
) STRICT, WITHOUT ROWID;

-- One holds only while its token does. A device that several players share has a row for each.
CREATE TABLE push_subscriptions (
    id BLOB PRIMARY KEY,
    player BLOB NOT NULL,
    token BLOB NOT NULL,
    endpoint TEXT NOT NULL,
    -- The push service that the endpoint belongs to.
    service TEXT NOT NULL,
    public_key BLOB NOT NULL,
    auth_secret BLOB NOT NULL,
    language TEXT NOT NULL,
    renewed_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX push_subscriptions_by_endpoint ON push_subscriptions (endpoint, player);
CREATE INDEX push_subscriptions_by_player ON push_subscriptions (player);
CREATE INDEX push_subscriptions_by_renewal ON push_subscriptions (renewed_at);

-- The pushes that are still to be sent, each written in the commit that causes it. subject is a room or a challenge.
CREATE TABLE pushes (
    subscription BLOB NOT NULL,
    subject BLOB NOT NULL,
    kind TEXT NOT NULL,
    seq INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    at INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    attempts INTEGER NOT NULL,
    PRIMARY KEY (subscription, subject, kind)
) STRICT, WITHOUT ROWID;
CREATE INDEX pushes_by_due ON pushes (due_at);
