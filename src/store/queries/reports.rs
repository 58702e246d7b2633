//! Making and closing reports, and what a player's deletion or merge does to them.

use jiff::Timestamp;
use serde::Serialize;
use uuid::Uuid;

use crate::{
    domain::staff::Actor,
    store::db::{Row, Store, StoreError, Tx, Value, name_of, sql},
    support::time::Millis,
    wire::{ChatLine, Player, ReportKind, ReportOutcome, ReportReason},
};

/// What tells one reported thing from another. A player or a tournament with a new name is another.
pub(crate) struct ReportedThing {
    pub kind: ReportKind,
    pub subject: Uuid,
    /// Where a line was said.
    pub room: Option<Uuid>,
    pub name: String,
}

/// What an open report holds so far.
pub(crate) struct ReportSize {
    /// By others than the one who is reporting.
    pub complaints: u32,
    pub lines: u32,
}

/// One line of a player's own export.
#[derive(Serialize)]
pub(crate) struct OwnComplaint {
    kind: ReportKind,
    subject: Uuid,
    reason: ReportReason,
    note: String,
    created_at: Timestamp,
}

/// With a plain `JOIN`, SQLite would read every player.
pub(super) const ANY_MODERATOR: &str = "SELECT 1 FROM roles CROSS JOIN players \
    WHERE id = player AND role IN ('moderator', 'administrator') AND banned_at IS NULL LIMIT 1";

impl Store {
    pub(crate) async fn has_moderators(&self) -> Result<bool, StoreError> {
        Ok(!self.fetch(sql(ANY_MODERATOR)).await?.is_empty())
    }

    pub(crate) async fn complaints_by(&self, reporter: Uuid) -> Result<Vec<OwnComplaint>, StoreError> {
        let query = "SELECT kind, subject, reason, note, at FROM report_complaints JOIN reports ON id = report \
                     WHERE reporter = $1 ORDER BY at";
        let complaint = |row: &Row| {
            Ok(OwnComplaint {
                kind: row.get_enum("kind")?,
                subject: row.get("subject")?,
                reason: row.get_enum("reason")?,
                note: row.get("note")?,
                created_at: self.calendar().timestamp(row.get("at")?),
            })
        };
        self.fetch(sql(query).bind(reporter)).await?.iter().map(complaint).collect()
    }

    /// With the players whom it is about.
    pub(crate) async fn reported_thing(&self, report: Uuid) -> Result<Option<(ReportedThing, Vec<Uuid>)>, StoreError> {
        let rows = self.fetch(sql("SELECT kind, subject, room, name FROM reports WHERE id = $1").bind(report)).await?;
        let Some(row) = rows.first() else { return Ok(None) };
        let thing = ReportedThing {
            kind: row.get_enum("kind")?,
            subject: row.get("subject")?,
            room: row.get("room")?,
            name: row.get("name")?,
        };
        let players = sql("SELECT player AS id FROM report_players WHERE report = $1").bind(report);
        Ok(Some((thing, self.fetch_ids(players).await?)))
    }

    /// A compare-and-set: false if the report has the other outcome already.
    pub(crate) async fn decide_report(&self, report: Uuid, outcome: ReportOutcome) -> Result<bool, StoreError> {
        let update = sql("UPDATE reports SET outcome = $2 WHERE id = $1 AND (outcome IS NULL OR outcome = $2)");
        Ok(self.execute(update.bind(report).bind(name_of(outcome))).await? == 1)
    }

    /// For a decision that could not be carried out.
    pub(crate) async fn undo_decision(&self, report: Uuid) -> Result<(), StoreError> {
        let update = sql("UPDATE reports SET outcome = NULL WHERE id = $1 AND closed_at IS NULL");
        self.execute(update.bind(report)).await.map(drop)
    }
}

impl Tx {
    /// Whether this player's report of it has had an answer that still holds. A name that was taken down may come back.
    pub(crate) async fn has_answered(&mut self, reporter: Uuid, thing: &ReportedThing) -> Result<bool, StoreError> {
        let query = "SELECT 1 FROM report_complaints JOIN reports ON id = report WHERE reporter = $1 AND kind = $2 \
                     AND subject = $3 AND name = $4 AND closed_at IS NOT NULL AND (outcome = 'dismissed' OR kind <> 'name')";
        let query = sql(query).bind(reporter).bind(name_of(thing.kind)).bind(thing.subject).bind(thing.name.as_str());
        Ok(!self.fetch(query).await?.is_empty())
    }

    /// Gives the thing's open report, which is `new_id` if it had none, and locks it.
    pub(crate) async fn open_report(
        &mut self,
        thing: &ReportedThing,
        new_id: Uuid,
        now: Millis,
    ) -> Result<Uuid, StoreError> {
        let upsert = "INSERT INTO reports (id, kind, subject, room, name, created_at) VALUES ($1, $2, $3, $4, $5, $6) \
                      ON CONFLICT (kind, subject, name) WHERE closed_at IS NULL DO UPDATE SET room = excluded.room \
                      RETURNING id";
        let upsert = sql(upsert).bind(new_id).bind(name_of(thing.kind)).bind(thing.subject).bind(thing.room);
        self.fetch(upsert.bind(thing.name.as_str()).bind(now)).await?.remove(0).get("id")
    }

    pub(crate) async fn count_open_reports(&mut self) -> Result<u32, StoreError> {
        let query = sql("SELECT count(*) AS total FROM reports WHERE closed_at IS NULL");
        Ok(self.fetch(query).await?.remove(0).get::<i64>("total")? as u32)
    }

    pub(crate) async fn report_size(&mut self, report: Uuid, reporter: Uuid) -> Result<ReportSize, StoreError> {
        let query = "SELECT (SELECT count(*) FROM report_complaints WHERE report = $1 AND reporter <> $2) AS complaints, \
                     (SELECT count(*) FROM report_lines WHERE report = $1) AS lines";
        let row = self.fetch(sql(query).bind(report).bind(reporter)).await?.remove(0);
        Ok(ReportSize { complaints: row.get::<i64>("complaints")? as u32, lines: row.get::<i64>("lines")? as u32 })
    }

    /// A second one replaces the first's reason, and its note if it has one.
    pub(crate) async fn set_complaint(
        &mut self,
        report: Uuid,
        reporter: Uuid,
        reason: ReportReason,
        note: &str,
        now: Millis,
    ) -> Result<(), StoreError> {
        let upsert = "INSERT INTO report_complaints (report, reporter, at, reason, note) VALUES ($1, $2, $3, $4, $5) \
                      ON CONFLICT (report, reporter) DO UPDATE SET reason = excluded.reason, \
                      note = coalesce(nullif(excluded.note, ''), report_complaints.note)";
        self.execute(sql(upsert).bind(report).bind(reporter).bind(now).bind(name_of(reason)).bind(note)).await.map(drop)
    }

    /// What the report holds already stays as it is.
    pub(crate) async fn add_evidence(
        &mut self,
        report: Uuid,
        players: &[Player],
        lines: &[(Millis, ChatLine)],
    ) -> Result<(), StoreError> {
        let players = players.iter().map(|player| [report.into(), player.id.into(), player.name.as_str().into()]);
        let insert = "INSERT INTO report_players (report, player, name) {rows} ON CONFLICT DO NOTHING";
        self.execute_rows(insert, players.collect()).await?;
        let lines = lines.iter().map(|(at, line)| -> [Value; 8] {
            [
                report.into(),
                (*at).into(),
                line.id.into(),
                line.from.id.into(),
                line.from.name.as_str().into(),
                name_of(line.circle).into(),
                line.text.as_str().into(),
                line.phrase.as_deref().into(),
            ]
        });
        let insert = "INSERT INTO report_lines (report, at, line, author, name, circle, text, phrase) {rows} \
                      ON CONFLICT DO NOTHING";
        self.execute_rows(insert, lines.collect()).await.map(drop)
    }

    /// False if it was closed already.
    pub(crate) async fn close_report(
        &mut self,
        report: Uuid,
        outcome: ReportOutcome,
        actor: Actor,
        now: Millis,
    ) -> Result<bool, StoreError> {
        let update =
            "UPDATE reports SET outcome = $2, closed_by = $3, closed_at = $4 WHERE id = $1 AND closed_at IS NULL";
        Ok(self.execute(sql(update).bind(report).bind(name_of(outcome)).bind(actor.player).bind(now)).await? == 1)
    }

    /// Closes the reports of a thing that has been taken down. One that has an outcome is left to whoever decided it.
    pub(crate) async fn close_reports_of(
        &mut self,
        kind: ReportKind,
        subject: Uuid,
        actor: Actor,
        now: Millis,
    ) -> Result<(), StoreError> {
        let update = "UPDATE reports SET outcome = 'taken_down', closed_by = $3, closed_at = $4 \
                      WHERE kind = $1 AND subject = $2 AND closed_at IS NULL AND outcome IS NULL";
        self.execute(sql(update).bind(name_of(kind)).bind(subject).bind(actor.player).bind(now)).await.map(drop)
    }

    /// Gives the heir the guest's place in every report, so that a merge destroys no evidence.
    pub(crate) async fn transfer_reports(&mut self, guest: Uuid, heir: Uuid) -> Result<(), StoreError> {
        for statement in [
            "UPDATE report_complaints SET reporter = $2 WHERE reporter = $1 \
             AND report NOT IN (SELECT report FROM report_complaints WHERE reporter = $2)",
            "UPDATE report_players SET player = $2 WHERE player = $1 \
             AND report NOT IN (SELECT report FROM report_players WHERE player = $2)",
            "UPDATE report_lines SET author = $2 WHERE author = $1",
        ] {
            self.execute(sql(statement).bind(guest).bind(heir)).await?;
        }
        Ok(())
    }

    /// The reports of a player's names and lines go whole, since others' notes may quote them. From the rest go the
    /// player's own names, lines and notes.
    pub(super) async fn erase_from_reports(&mut self, player: Uuid) -> Result<(), StoreError> {
        let of_their_words = " IN (SELECT id FROM report_players JOIN reports ON id = report \
                              WHERE player = $1 AND kind IN ('line', 'name'))";
        for rows in ["report_complaints WHERE report", "report_lines WHERE report", "reports WHERE id"] {
            self.execute(sql("DELETE FROM ").push(rows).push(of_their_words).bind(player)).await?;
        }
        for statement in [
            "DELETE FROM report_players WHERE player = $1",
            "DELETE FROM report_lines WHERE author = $1",
            "UPDATE report_complaints SET note = '' WHERE reporter = $1",
        ] {
            self.execute(sql(statement).bind(player)).await?;
        }
        Ok(())
    }
}
