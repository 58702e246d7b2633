-- The engine's review of a finished match, as JSON.
CREATE TABLE reviews (
    id BLOB PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;
