-- The id of the first tournament of its series, if it is part of one.
ALTER TABLE tournaments ADD COLUMN series BLOB;
CREATE INDEX tournaments_by_series ON tournaments (series) WHERE series IS NOT NULL;

-- The organisers who may not enter an agent, since it has withdrawn from a tournament of theirs.
CREATE TABLE agent_refusals (
    agent BLOB NOT NULL,
    organiser BLOB NOT NULL,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (agent, organiser)
) STRICT, WITHOUT ROWID;
CREATE INDEX agent_refusals_by_organiser ON agent_refusals (organiser);
