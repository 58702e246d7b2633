//! The index of finished matches.

use uuid::Uuid;

use super::{damage::unless_damaged, history_search::MatchQuery, match_categories::Category, players::PlayerColumns};
use crate::{
    domain::room::{Event, RoomSettings},
    rules::{Outcome, Reason, Seat},
    store::db::{Row, Store, StoreError, sql},
    support::time::{Calendar, Millis},
    wire::MatchSummary,
};

pub(super) const COLUMNS: &str = "SELECT m.finished_at, m.id, m.game, m.winner, m.reason, m.ply, m.imported, m.fair_start, \
    (SELECT body FROM events WHERE room = m.id AND seq = 0) AS opening, \
    m.player0, (SELECT name FROM players WHERE id = m.player0) AS name0, \
    (SELECT kind FROM players WHERE id = m.player0) AS kind0, \
    m.player1, (SELECT name FROM players WHERE id = m.player1) AS name1, \
    (SELECT kind FROM players WHERE id = m.player1) AS kind1 ";
const FIRST: PlayerColumns = PlayerColumns { id: "player0", name: "name0", kind: "kind0" };
const SECOND: PlayerColumns = PlayerColumns { id: "player1", name: "name1", kind: "kind1" };

/// When a match ended, and its id.
pub(super) type MatchKey = (Millis, Uuid);

fn key(row: &Row) -> Result<MatchKey, StoreError> {
    Ok((row.get("finished_at")?, row.get("id")?))
}

pub(super) fn summary(row: &Row, calendar: &Calendar) -> Result<MatchSummary, StoreError> {
    let unknown = |what: &str| StoreError::Unknown(format!("a match's {what}"));
    let winner = row.get::<Option<i64>>("winner")?.map(Seat::try_from).transpose().map_err(|_| unknown("winner"))?;
    let opening = row.get::<Option<&str>>("opening")?.and_then(|body| serde_json::from_str(body).ok());
    let Some(Event::Open(settings)) = opening else { return Err(unknown("first event")) };
    Ok(MatchSummary {
        rules: settings.setup.rules.clone(),
        clock: settings.clock,
        rated: settings.rated,
        tournament: settings.tournament,
        free_play: settings.is_free_play(),
        finished_at: calendar.timestamp(row.get("finished_at")?),
        id: row.get("id")?,
        game: row.get::<&str>("game")?.parse().map_err(|_| unknown("game"))?,
        result: Outcome { winner, reason: Reason::from_name(row.get("reason")?).ok_or_else(|| unknown("reason"))? },
        ply: row.get::<i64>("ply")? as u32,
        fair_start: row.get::<Option<bool>>("fair_start")?.unwrap_or(false),
        imported: row
            .get::<Option<&str>>("imported")?
            .map(serde_json::from_str)
            .transpose()
            .map_err(|_| unknown("import"))?,
        players: [FIRST.read_optional(row)?, SECOND.read_optional(row)?],
    })
}

impl Store {
    /// Newest first. A match that can't be read has only its key.
    pub(crate) async fn matches(
        &self,
        query: &MatchQuery,
        limit: u32,
    ) -> Result<Vec<(MatchKey, Option<MatchSummary>)>, StoreError> {
        let rows = self.fetch(query.sql(sql(COLUMNS), limit, !self.is_shared())).await;
        match rows
            .and_then(|rows| rows.iter().map(|row| Ok((key(row)?, Some(summary(row, &self.calendar())?)))).collect())
        {
            Err(error) if error.is_damage() => {}
            matches => return matches,
        }
        let mut matches = Vec::new();
        for key in self.match_keys(query, limit).await? {
            matches.push((key, self.readable_summary(key).await?));
        }
        Ok(matches)
    }

    /// None if the match is gone, or is damaged, which is reported.
    pub(super) async fn readable_summary(
        &self,
        (finished_at, id): MatchKey,
    ) -> Result<Option<MatchSummary>, StoreError> {
        let summary = self.match_summary(finished_at, id).await.map_err(|error| self.report_if_damage(id, error));
        Ok(unless_damaged(summary)?.flatten())
    }

    /// Newest first.
    pub(crate) async fn match_keys(&self, query: &MatchQuery, limit: u32) -> Result<Vec<MatchKey>, StoreError> {
        self.fetch(query.keys_sql(sql(""), limit, !self.is_shared())).await?.iter().map(key).collect()
    }

    /// The index's entry for one match.
    pub(crate) async fn match_summary(
        &self,
        finished_at: Millis,
        id: Uuid,
    ) -> Result<Option<MatchSummary>, StoreError> {
        let query =
            sql(COLUMNS).push_bind("FROM matches m WHERE m.finished_at = ", finished_at).push_bind(" AND m.id = ", id);
        self.fetch(query).await?.first().map(|row| summary(row, &self.calendar())).transpose()
    }

    /// Whether the index has the match under another category or tournament. False until it has been classified.
    pub(crate) async fn is_misfiled(&self, key: MatchKey, settings: &RoomSettings) -> Result<bool, StoreError> {
        let query = "SELECT tournament, category <> $3 AS differs FROM matches \
                     WHERE finished_at = $1 AND id = $2 AND is_classified";
        let rows = self.fetch(sql(query).bind(key.0).bind(key.1).bind(Category::of(settings))).await?;
        let Some(row) = rows.first() else { return Ok(false) };
        Ok(row.get::<bool>("differs")? || row.get::<Option<Uuid>>("tournament")? != settings.tournament)
    }
}
