-- The entrants who follow a tournament through one node, for the other nodes to read. A lone server writes nothing here.
CREATE TABLE connected_entrants (
    tournament BLOB NOT NULL,
    -- Drawn by lot at the node's start.
    node INTEGER NOT NULL,
    -- A JSON list of ids.
    players TEXT NOT NULL,
    -- The node renews it, so a dead node's entrants soon count as gone.
    expires_at INTEGER NOT NULL,
    PRIMARY KEY (tournament, node)
) STRICT, WITHOUT ROWID;
