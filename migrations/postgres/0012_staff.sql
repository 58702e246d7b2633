-- role is 'organiser', 'moderator' or 'administrator'. Only a person's account has one.
CREATE TABLE roles (
    player UUID PRIMARY KEY,
    role TEXT NOT NULL,
    appointed_at BIGINT NOT NULL
);

-- Every act of power. actor is null for the command line, and details is a JSON object.
CREATE TABLE audit_log (
    at BIGINT NOT NULL,
    id UUID NOT NULL,
    actor UUID,
    action TEXT NOT NULL,
    subject UUID,
    details TEXT NOT NULL,
    PRIMARY KEY (at, id)
);

-- Only those that an administrator has changed. value is JSON.
CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
