//! Reading the moderators' queue.

use std::collections::HashMap;

use uuid::Uuid;

use super::players::{PLAYER, PlayerColumns};
use crate::{
    store::db::{Row, Sql, Store, StoreError, sql},
    support::time::{Calendar, Millis},
    wire::{ChatLine, Complaint, Report, ReportedPlayer},
};

#[derive(Clone, Copy)]
pub(crate) struct ReportList {
    pub is_closed: bool,
    /// Whether it has the reports about moderators, administrators and their bots.
    pub has_staff: bool,
}

const REPORTS: &str = "SELECT r.id, r.kind, subject, room, r.name, r.created_at, outcome, closed_at, closed_by, \
                       c.name AS closer_name, c.kind AS closer_kind FROM reports r LEFT JOIN players c ON c.id = closed_by";
const CLOSER: PlayerColumns = PlayerColumns { id: "closed_by", name: "closer_name", kind: "closer_kind" };

const PLAYERS: &str = "SELECT report, r.name AS reported_as, id, p.name, kind \
                       FROM report_players r JOIN players p ON id = player WHERE report IN ";
const COMPLAINTS: &str = "SELECT report, at, reason, note, id, name, kind \
                          FROM report_complaints JOIN players ON id = reporter WHERE report IN ";
const LINES: &str = "SELECT report, at, line, circle, text, phrase, id, l.name, kind \
                     FROM report_lines l JOIN players ON id = author WHERE report IN ";

impl ReportList {
    /// Appends the conditions on `reports r`.
    fn filter(self, query: Sql) -> Sql {
        let about_no_staff = " AND r.id NOT IN (WITH staff AS (SELECT player FROM roles WHERE role <> 'organiser') \
                              SELECT report FROM report_players WHERE player IN (SELECT player FROM staff \
                              UNION SELECT player FROM accounts WHERE owner IN (SELECT player FROM staff)))";
        let query =
            query.push(if self.is_closed { " WHERE closed_at IS NOT NULL" } else { " WHERE closed_at IS NULL" });
        query.push(if self.has_staff { "" } else { about_no_staff })
    }
}

/// Without its players, complaints and chat.
fn report(row: &Row, calendar: &Calendar) -> Result<(Millis, Report), StoreError> {
    let created_at = row.get("created_at")?;
    let closed_at: Option<Millis> = row.get("closed_at")?;
    let report = Report {
        id: row.get("id")?,
        kind: row.get_enum("kind")?,
        subject: row.get("subject")?,
        room: row.get("room")?,
        name: row.get("name")?,
        players: Vec::new(),
        complaints: Vec::new(),
        chat: Vec::new(),
        created_at: calendar.timestamp(created_at),
        outcome: row.get::<Option<&str>>("outcome")?.map(|_| row.get_enum("outcome")).transpose()?,
        closed_by: CLOSER.read_optional(row)?,
        closed_at: closed_at.map(|at| calendar.timestamp(at)),
    };
    Ok((closed_at.unwrap_or(created_at), report))
}

fn player(row: &Row, _: &Calendar) -> Result<ReportedPlayer, StoreError> {
    Ok(ReportedPlayer { player: PLAYER.read(row)?, reported_as: row.get("reported_as")? })
}

fn complaint(row: &Row, calendar: &Calendar) -> Result<Complaint, StoreError> {
    Ok(Complaint {
        from: PLAYER.read(row)?,
        reason: row.get_enum("reason")?,
        note: row.get("note")?,
        created_at: calendar.timestamp(row.get("at")?),
    })
}

fn line(row: &Row, calendar: &Calendar) -> Result<ChatLine, StoreError> {
    Ok(ChatLine {
        id: row.get("line")?,
        from: PLAYER.read(row)?,
        circle: row.get_enum("circle")?,
        text: row.get("text")?,
        phrase: row.get("phrase")?,
        created_at: calendar.timestamp(row.get("at")?),
    })
}

impl Store {
    pub(crate) async fn count_reports(&self, list: ReportList) -> Result<u32, StoreError> {
        let query = list.filter(sql("SELECT count(*) AS total FROM reports r"));
        Ok(self.fetch(query).await?.remove(0).get::<i64>("total")? as u32)
    }

    /// By keyset paging. Each comes with the time that orders it.
    pub(crate) async fn reports(
        &self,
        list: ReportList,
        cursor: Option<(Millis, Uuid)>,
        limit: u32,
    ) -> Result<Vec<(Millis, Report)>, StoreError> {
        let (start, rest) = match list.is_closed {
            true => (Millis::MAX, " AND (closed_at, r.id) < ($1, $2) ORDER BY closed_at DESC, r.id DESC LIMIT $3"),
            false => (Millis::MIN, " AND (r.created_at, r.id) > ($1, $2) ORDER BY r.created_at, r.id LIMIT $3"),
        };
        let (at, id) = cursor.unwrap_or((start, Uuid::nil()));
        let rows = self.fetch(list.filter(sql(REPORTS)).push(rest).bind(at).bind(id).bind(limit)).await?;
        let mut reports = rows.iter().map(|row| report(row, &self.calendar())).collect::<Result<Vec<_>, _>>()?;

        let ids = Vec::from_iter(reports.iter().map(|(_, report)| report.id));
        let of_page = |select, order| sql(select).push_list(ids.iter().copied()).push(order);
        let mut players = self.by_report(of_page(PLAYERS, " ORDER BY player"), player).await?;
        let mut complaints = self.by_report(of_page(COMPLAINTS, " ORDER BY at, reporter"), complaint).await?;
        let mut lines = self.by_report(of_page(LINES, " ORDER BY at, line"), line).await?;
        for (_, report) in &mut reports {
            report.players = players.remove(&report.id).unwrap_or_default();
            report.complaints = complaints.remove(&report.id).unwrap_or_default();
            report.chat = lines.remove(&report.id).unwrap_or_default();
        }
        Ok(reports)
    }

    async fn by_report<T>(
        &self,
        query: Sql,
        read: fn(&Row, &Calendar) -> Result<T, StoreError>,
    ) -> Result<HashMap<Uuid, Vec<T>>, StoreError> {
        let rows = self.fetch(query).await?;
        let calendar = self.calendar();
        let mut found = HashMap::<Uuid, Vec<T>>::new();
        for row in &rows {
            found.entry(row.get("report")?).or_default().push(read(row, &calendar)?);
        }
        Ok(found)
    }
}
