-- One for each reported thing, however many have reported it. kind is 'line', 'name', 'game' or 'tournament'.
CREATE TABLE reports (
    id UUID PRIMARY KEY,
    kind TEXT NOT NULL,
    subject UUID NOT NULL,
    -- Where a line was said.
    room UUID,
    -- What the thing was called, or the text of an import. Empty for a line, and for a game that was played here.
    name TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    -- The first moderator to decide sets this, and the report closes once the decision has been carried out.
    outcome TEXT,
    closed_by UUID,
    closed_at BIGINT
);
CREATE UNIQUE INDEX one_open_report ON reports (kind, subject, name) WHERE closed_at IS NULL;
CREATE INDEX open_reports ON reports (created_at, id) WHERE closed_at IS NULL;
CREATE INDEX closed_reports ON reports (closed_at, id) WHERE closed_at IS NOT NULL;

CREATE TABLE report_complaints (
    report UUID NOT NULL,
    reporter UUID NOT NULL,
    at BIGINT NOT NULL,
    reason TEXT NOT NULL,
    note TEXT NOT NULL,
    PRIMARY KEY (report, reporter)
);
CREATE INDEX report_complaints_by_reporter ON report_complaints (reporter);

-- Whom a report is about, and what they were called then.
CREATE TABLE report_players (
    report UUID NOT NULL,
    player UUID NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (report, player)
);
CREATE INDEX report_players_by_player ON report_players (player);

-- Copies of the chat around the thing, as far as its reporters could hear it.
CREATE TABLE report_lines (
    report UUID NOT NULL,
    at BIGINT NOT NULL,
    line UUID NOT NULL,
    author UUID NOT NULL,
    name TEXT NOT NULL,
    circle TEXT NOT NULL,
    text TEXT NOT NULL,
    phrase TEXT,
    PRIMARY KEY (report, at, line)
);
CREATE INDEX report_lines_by_author ON report_lines (author);

-- The games that were taken down. Only their own players' lists have them.
CREATE TABLE hidden_matches (
    room UUID PRIMARY KEY
);

-- Leads from an imported match to its importer.
CREATE INDEX imports_by_match ON participations (id) WHERE opponent IS NULL;
