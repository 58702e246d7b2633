//! The index of finished matches.

use uuid::Uuid;

use crate::{
    rules::{GameKind, Outcome, Reason, Seat},
    store::{
        MatchQuery, Store, StoreError,
        db::sql::{Row, sql},
    },
    support::time::{Millis, timestamp},
    wire::{GameTotals, MatchSummary},
};

const COLUMNS: &str = "SELECT m.finished_at, m.id, m.game, m.winner, m.reason, m.ply, m.imported, \
    m.player0, (SELECT name FROM players WHERE id = m.player0), (SELECT kind FROM players WHERE id = m.player0), \
    m.player1, (SELECT name FROM players WHERE id = m.player1), (SELECT kind FROM players WHERE id = m.player1) ";

fn summary(row: &Row) -> Result<MatchSummary, StoreError> {
    let unknown = |what: &str| StoreError::Unknown(format!("a match's {what}"));
    let winner = row.get::<Option<i64>>(3)?.map(Seat::try_from).transpose().map_err(|_| unknown("winner"))?;
    Ok(MatchSummary {
        finished_at: timestamp(row.get(0)?),
        id: row.get(1)?,
        game: row.get::<&str>(2)?.parse().map_err(|_| unknown("game"))?,
        result: Outcome { winner, reason: Reason::from_name(row.get(4)?).ok_or_else(|| unknown("reason"))? },
        ply: row.get::<i64>(5)? as u32,
        imported: row.get::<Option<&str>>(6)?.map(serde_json::from_str).transpose().map_err(|_| unknown("import"))?,
        players: [row.player_if_any(7)?, row.player_if_any(10)?],
    })
}

impl Store {
    /// Newest first.
    pub(crate) async fn matches(&self, query: &MatchQuery, limit: u32) -> Result<Vec<MatchSummary>, StoreError> {
        self.fetch(query.sql(sql(COLUMNS), limit, &self.0.pools)).await?.iter().map(summary).collect()
    }

    /// The index's entry for one match.
    pub(crate) async fn match_summary(
        &self,
        finished_at: Millis,
        id: Uuid,
    ) -> Result<Option<MatchSummary>, StoreError> {
        let query =
            sql(COLUMNS).push_bind("FROM matches m WHERE m.finished_at = ", finished_at).push_bind(" AND m.id = ", id);
        self.fetch(query).await?.first().map(summary).transpose()
    }

    pub(crate) async fn totals(&self, player: Uuid, opponent: Option<Uuid>) -> Result<Vec<GameTotals>, StoreError> {
        let query = match opponent {
            None => sql("SELECT game, half_points, matches FROM totals WHERE player = $1").bind(player),
            Some(opponent) => {
                sql("SELECT game, half_points, count(*) FROM participations WHERE half_points IS NOT NULL")
                    .push_bind(" AND player = ", player)
                    .push_bind(" AND opponent = ", opponent)
                    .push(" GROUP BY game, half_points")
            }
        };
        let rows = self.fetch(query).await?;
        let counts = rows.iter().map(|row| Ok((row.get::<&str>(0)?, row.get::<i64>(1)?, row.get::<i64>(2)? as u64)));
        let counts = counts.collect::<Result<Vec<_>, StoreError>>()?;
        let totals = GameKind::ALL.iter().map(|&game| {
            let [losses, draws, wins] = [0, 1, 2].map(|half_points| {
                counts.iter().find(|row| (row.0, row.1) == (game.name(), half_points)).map_or(0, |row| row.2)
            });
            GameTotals { game, wins, draws, losses }
        });
        Ok(totals.collect())
    }
}
