-- One row for each domain at each certificate authority, which all nodes share.
CREATE TABLE certificates (
    domain TEXT NOT NULL,
    directory TEXT NOT NULL,
    -- The ACME account's key, in PKCS #8.
    account_key BYTEA NOT NULL,
    -- The certificate's private key, and then its chain.
    pem TEXT,
    -- Counts the orders. A node that raises it is the one that places the next.
    attempt BIGINT NOT NULL DEFAULT 0,
    -- The digest with which any node answers the validation that is under way.
    challenge BYTEA,
    -- No order starts before this: one is under way, or the authority has asked for a wait.
    held_until BIGINT NOT NULL DEFAULT 0,
    -- Nor before this, unless a server starts. retry_wait is the wait that led to it after a failure.
    retry_at BIGINT NOT NULL DEFAULT 0,
    retry_wait BIGINT NOT NULL DEFAULT 0,
    problem TEXT,
    PRIMARY KEY (domain, directory)
);
