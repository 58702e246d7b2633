-- The id of the first tournament of its series, if it is part of one.
ALTER TABLE tournaments ADD COLUMN series UUID;
CREATE INDEX tournaments_by_series ON tournaments (series) WHERE series IS NOT NULL;

-- The organisers who may not enter an agent, since it has withdrawn from a tournament of theirs.
CREATE TABLE agent_refusals (
    agent UUID NOT NULL,
    organiser UUID NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (agent, organiser)
);
CREATE INDEX agent_refusals_by_organiser ON agent_refusals (organiser);
