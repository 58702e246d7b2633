//! The index of finished matches.

use uuid::Uuid;

use super::{
    Pools, Store, StoreError,
    sql::{Row, Sql, sql},
};
use crate::{
    rules::{GameKind, Outcome, Reason, Seat},
    time::{Millis, timestamp},
    wire::{GameTotals, MatchSummary},
};

/// Which matches a caller may find.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Visibility {
    All,
    /// The listed ones, and this player's own.
    Listed {
        and_own: Option<Uuid>,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Ending {
    Win,
    Loss,
    Draw,
    Aborted,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MatchQuery {
    pub visibility: Visibility,
    pub player: Option<Uuid>,
    /// This, a win and a loss need `player`.
    pub opponent: Option<Uuid>,
    pub ending: Option<Ending>,
    pub game: Option<GameKind>,
    pub since: Option<Millis>,
    /// Only matches that sort before this time and id.
    pub before: (Millis, Uuid),
}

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

/// The part of the matches that one index holds in order.
#[derive(Clone, Copy)]
struct Walk {
    player: Option<Uuid>,
    opponent: Option<Uuid>,
    only_listed: bool,
}

impl MatchQuery {
    /// The walks that together cover what the caller may see.
    fn walks(&self) -> Vec<Walk> {
        let all = Walk { player: self.player, opponent: self.opponent, only_listed: false };
        let listed = Walk { only_listed: true, ..all };
        match self.visibility {
            Visibility::All => vec![all],
            Visibility::Listed { and_own: None } => vec![listed],
            Visibility::Listed { and_own: own } if own == self.player || own == self.opponent => vec![all],
            Visibility::Listed { and_own: own } if self.player.is_none() => vec![listed, Walk { player: own, ..all }],
            Visibility::Listed { and_own: own } if self.opponent.is_none() => {
                vec![listed, Walk { opponent: own, ..all }]
            }
            Visibility::Listed { .. } => vec![listed],
        }
    }

    /// `k` is the table with the index.
    fn sql(&self, Walk { player, opponent, only_listed }: Walk, limit: u32, pools: &Pools) -> Sql {
        // Left to itself, SQLite looks for the listed ones among all of a player's matches.
        let index = match (pools, opponent) {
            (Pools::Sqlite { .. }, Some(_)) => " INDEXED BY participations_by_opponent",
            (Pools::Sqlite { .. }, None) if only_listed => " INDEXED BY listed_participations",
            _ => "",
        };
        let query = match player {
            Some(player) => sql(COLUMNS)
                .push("FROM participations k")
                .push(index)
                .push(" CROSS JOIN matches m WHERE m.finished_at = k.finished_at AND m.id = k.id")
                .push_bind(" AND k.player = ", player)
                .push_some(" AND k.opponent = ", opponent)
                .push(if only_listed { " AND k.listed" } else { "" }),
            None => sql(COLUMNS).push("FROM matches m WHERE ").push(if only_listed { "m.listed" } else { "TRUE" }),
        };
        let [before, since, game, order] = match player {
            Some(_) => [
                " AND (k.finished_at, k.id) < (",
                " AND k.finished_at >= ",
                " AND k.game = ",
                " ORDER BY k.finished_at DESC, k.id DESC LIMIT ",
            ],
            None => [
                " AND (m.finished_at, m.id) < (",
                " AND m.finished_at >= ",
                " AND m.game = ",
                " ORDER BY m.finished_at DESC, m.id DESC LIMIT ",
            ],
        };
        query
            .push(match self.ending {
                None => "",
                Some(Ending::Win) => " AND k.half_points = 2",
                Some(Ending::Loss) => " AND k.half_points = 0",
                Some(Ending::Draw) => " AND m.winner IS NULL AND m.reason <> 'aborted'",
                Some(Ending::Aborted) => " AND m.reason = 'aborted'",
            })
            .push_bind(before, self.before.0)
            .push_bind(", ", self.before.1)
            .push(")")
            .push_some(since, self.since)
            .push_some(game, self.game.map(GameKind::name))
            .push_bind(order, limit)
    }
}

impl Store {
    /// Newest first.
    pub(crate) async fn matches(&self, query: &MatchQuery, limit: u32) -> Result<Vec<MatchSummary>, StoreError> {
        let mut found = Vec::new();
        for walk in query.walks() {
            for row in self.fetch(query.sql(walk, limit, &self.0.pools)).await? {
                found.push(summary(&row)?);
            }
        }
        found.sort_by_key(|summary| std::cmp::Reverse((summary.finished_at, summary.id)));
        found.dedup_by_key(|summary| summary.id);
        found.truncate(limit as usize);
        Ok(found)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{Database, Role};

    #[tokio::test]
    async fn sqlite_walks_the_index_that_holds_only_what_is_asked_for() {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}", folder.path().join("plans.db").display());
        let (store, someone) = (Database::at(url).open(Role::Server).await.unwrap(), Some(Uuid::max()));
        let (visibility, before) = (Visibility::Listed { and_own: None }, (Millis::MAX, Uuid::nil()));
        let all =
            MatchQuery { visibility, player: None, opponent: None, ending: None, game: None, since: None, before };
        for (query, index) in [
            (all, "listed_matches ("),
            (MatchQuery { game: Some(GameKind::Sungka), ..all }, "listed_matches_by_game"),
            (MatchQuery { ending: Some(Ending::Draw), ..all }, "listed_draws"),
            (MatchQuery { ending: Some(Ending::Aborted), ..all }, "listed_aborts"),
            (MatchQuery { player: someone, ..all }, "listed_participations"),
            (MatchQuery { player: someone, opponent: someone, ..all }, "participations_by_opponent"),
        ] {
            let Sql { text, values } = query.sql(query.walks()[0], 50, &store.0.pools);
            let plan = store.fetch(Sql { text: format!("EXPLAIN QUERY PLAN {text}").into(), values }).await.unwrap();
            let first_step: &str = plan[0].get(3).unwrap();
            assert!(first_step.contains(index), "{first_step}");
        }
    }
}
