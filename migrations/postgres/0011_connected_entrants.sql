-- The entrants who follow a tournament through one node, for the other nodes to read. A lone server writes nothing here.
CREATE TABLE connected_entrants (
    tournament UUID NOT NULL,
    -- Drawn by lot at the node's start.
    node BIGINT NOT NULL,
    -- A JSON list of ids.
    players TEXT NOT NULL,
    -- The node renews it, so a dead node's entrants soon count as gone.
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (tournament, node)
);
