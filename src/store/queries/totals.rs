//! A player's wins, draws and losses: as they are stored, or counted among the matches that a query picks.

use std::collections::HashMap;

use uuid::Uuid;

use super::{
    history::MatchKey,
    history_search::{Ending, MatchQuery, Visibility},
    match_categories::Category,
};
use crate::{
    rules::GameKind,
    store::db::{Sql, Store, StoreError, sql},
    support::time::Millis,
    wire::GameTotals,
};

/// The most matches that one step counts. A bot may have played millions.
const MATCHES_AT_ONCE: u32 = 2048;
const STORED: &str = "SELECT game, half_points, matches FROM totals WHERE player = $1";

/// By the game's name and the half points.
#[derive(Default)]
struct Counts(HashMap<(String, i64), i64>);

impl Counts {
    fn totals(&self) -> Vec<GameTotals> {
        let of_game = |&game: &GameKind| {
            // A game that ends between two steps may be taken away without having been added.
            let [losses, draws, wins] = [0, 1, 2].map(|half_points| {
                self.0.get(&(game.name().to_owned(), half_points)).map_or(0, |&count| count.max(0) as u64)
            });
            GameTotals { game, wins, draws, losses }
        };
        GameKind::ALL.iter().map(of_game).collect()
    }
}

#[derive(Clone, Copy)]
enum Step {
    AddStored,
    Add(Stretch),
    TakeAway(Stretch),
}

/// The player's matches before a time and id.
#[derive(Clone, Copy)]
struct Stretch {
    /// Any but casual, so that `listed_participations` has them all.
    only: Option<Category>,
    before: MatchKey,
}

/// A count that is under way. [`Store::count_on`] takes it one step further.
pub(crate) struct Tally {
    player: Uuid,
    query: MatchQuery,
    /// The last comes first.
    steps: Vec<Step>,
    counts: Counts,
}

fn has_dates(query: &MatchQuery) -> bool {
    query.since.is_some() || query.before.0 < Millis::MAX
}

impl Tally {
    pub(crate) fn new(player: Uuid, query: MatchQuery) -> Tally {
        let stretch = |only| Stretch { only, before: query.before };
        let not_casual = [Category::Rated, Category::FreePlay].into_iter();
        let steps = if query.opponent.is_some() || query.tournament.is_some() {
            vec![Step::Add(stretch(None))]
        } else if !query.wants(Category::Casual) {
            not_casual.filter(|one| query.wants(*one)).map(|one| Step::Add(stretch(Some(one)))).collect()
        } else if has_dates(&query) {
            vec![Step::Add(stretch(None))]
        } else {
            let unwanted = not_casual.filter(|one| !query.wants(*one));
            unwanted.map(|one| Step::TakeAway(stretch(Some(one)))).chain([Step::AddStored]).collect()
        };
        Tally { player, query, steps, counts: Counts::default() }
    }

    /// None while steps remain.
    pub(crate) fn totals(&self) -> Option<Vec<GameTotals>> {
        self.steps.is_empty().then(|| self.counts.totals())
    }

    /// Appends the `FROM` and `WHERE` of a stretch, back to a time and id. One index has all these conditions.
    fn push_stretch(&self, select: Sql, Stretch { only, before }: Stretch, from: MatchKey, is_sqlite: bool) -> Sql {
        let MatchQuery { opponent, tournament, .. } = self.query;
        let index = match (is_sqlite, only, opponent, tournament) {
            (true, Some(_), _, _) => " INDEXED BY listed_participations",
            (true, None, Some(_), None) => " INDEXED BY participations_by_opponent",
            _ => "",
        };
        let in_period = |query: Sql| {
            let query = query.push_bind(" AND (finished_at, id) < (", before.0).push_bind(", ", before.1);
            query.push_bind(") AND (finished_at, id) >= (", from.0).push_bind(", ", from.1).push(")")
        };
        let source = match tournament {
            // Postgres would take a bot for a usual player, and read all its matches. The limit fixes the join's order.
            Some(id) if !is_sqlite => select
                .push(" FROM (SELECT one.* FROM matches m, LATERAL (SELECT * FROM participations")
                .push_bind(" WHERE finished_at = m.finished_at AND id = m.id AND player = ", self.player)
                .push_bind(" LIMIT 1) AS one WHERE m.tournament = ", id)
                .push(") AS participations"),
            _ => select.push(" FROM participations").push(index),
        };
        let query = source
            .push_bind(" WHERE player = ", self.player)
            .push_some(" AND opponent = ", opponent)
            .push_some(" AND listed AND category = ", only);
        match tournament.filter(|_| is_sqlite) {
            None => in_period(query),
            Some(id) => {
                let games = " AND (finished_at, id) IN (SELECT finished_at, id FROM matches WHERE tournament = ";
                in_period(query.push_bind(games, id)).push(")")
            }
        }
    }

    fn push_game_and_result(&self, query: Sql) -> Sql {
        query.push_some(" AND game = ", self.query.game.map(GameKind::name)).push(match self.query.ending {
            None => " AND half_points IS NOT NULL",
            Some(Ending::Win) => " AND half_points = 2",
            Some(Ending::Draw) => " AND half_points = 1",
            Some(Ending::Loss) => " AND half_points = 0",
            Some(Ending::Aborted) => " AND FALSE",
        })
    }

    /// With dates, others count only what they may list, or they could work out when each unlisted match ended.
    fn push_count(&self, prefix: Sql, stretch: Stretch, from: MatchKey, is_sqlite: bool) -> Sql {
        let Visibility { caller, only_listed } = self.query.visibility;
        let select = prefix.push("SELECT game, half_points, count(*) AS matches");
        let mut query = self.push_game_and_result(self.push_stretch(select, stretch, from, is_sqlite));
        if stretch.only.is_none() {
            query = self.query.push_categories(query);
        }
        if has_dates(&self.query) && only_listed && self.query.tournament.is_none() && caller != Some(self.player) {
            query = query.push(" AND (listed").push_some(" OR opponent = ", caller).push(")");
        }
        query.push(" GROUP BY game, half_points")
    }

    fn start_of_period(&self) -> MatchKey {
        (self.query.since.unwrap_or(Millis::MIN), Uuid::nil())
    }
}

impl Store {
    pub(crate) async fn totals(&self, player: Uuid) -> Result<Vec<GameTotals>, StoreError> {
        let mut counts = Counts::default();
        self.add_counts(&mut counts, sql(STORED).bind(player), 1).await?;
        Ok(counts.totals())
    }

    pub(crate) async fn count_on(&self, mut tally: Tally) -> Result<Tally, StoreError> {
        match tally.steps.pop() {
            None => {}
            Some(Step::AddStored) => {
                let query = tally.push_game_and_result(sql(STORED).bind(tally.player));
                self.add_counts(&mut tally.counts, query, 1).await?;
            }
            Some(Step::Add(stretch)) => {
                let rest = self.count_newest(&mut tally, stretch, 1).await?;
                tally.steps.extend(rest.map(Step::Add));
            }
            Some(Step::TakeAway(stretch)) => {
                let rest = self.count_newest(&mut tally, stretch, -1).await?;
                tally.steps.extend(rest.map(Step::TakeAway));
            }
        }
        Ok(tally)
    }

    /// Gives what is left of the stretch.
    async fn count_newest(
        &self,
        tally: &mut Tally,
        stretch: Stretch,
        sign: i64,
    ) -> Result<Option<Stretch>, StoreError> {
        let last = self.last_of_step(tally, stretch).await?;
        let query = tally.push_count(sql(""), stretch, last.unwrap_or(tally.start_of_period()), !self.is_shared());
        self.add_counts(&mut tally.counts, query, sign).await?;
        Ok(last.map(|before| Stretch { before, ..stretch }))
    }

    /// None if the whole stretch fits in one step. A tournament's games are always counted in one.
    async fn last_of_step(&self, tally: &Tally, stretch: Stretch) -> Result<Option<MatchKey>, StoreError> {
        if tally.query.tournament.is_some() {
            return Ok(None);
        }
        let query =
            tally.push_stretch(sql("SELECT finished_at, id"), stretch, tally.start_of_period(), !self.is_shared());
        let query = query.push_bind(" ORDER BY finished_at DESC, id DESC LIMIT 1 OFFSET ", MATCHES_AT_ONCE - 1);
        self.fetch(query).await?.first().map(|row| Ok((row.get("finished_at")?, row.get("id")?))).transpose()
    }

    async fn add_counts(&self, counts: &mut Counts, query: Sql, sign: i64) -> Result<(), StoreError> {
        for row in self.fetch(query).await? {
            *counts.0.entry((row.get("game")?, row.get("half_points")?)).or_default() +=
                sign * row.get::<i64>("matches")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::queries::plans::{EXPLAIN, Planner};

    #[tokio::test]
    async fn sqlite_counts_only_the_range_of_an_index_that_is_asked_for() {
        let planner = Planner::new().await;
        let someone = Some(Uuid::max());
        let all = MatchQuery {
            visibility: Visibility { caller: None, only_listed: true },
            player: someone,
            opponent: None,
            ending: None,
            game: None,
            rated: None,
            free_play: None,
            tournament: None,
            since: None,
            before: (Millis::MAX, Uuid::nil()),
        };
        let by_category = "listed_participations (player=? AND category=? AND (finished_at,id)>(?,?) AND";
        let by_time = "PRIMARY KEY (player=? AND (finished_at,id)>(?,?) AND";
        for (query, index) in [
            (MatchQuery { rated: Some(true), ..all }, by_category),
            (MatchQuery { free_play: Some(false), ..all }, by_category),
            (MatchQuery { since: Some(1), game: Some(GameKind::Kalah), ..all }, by_time),
            (MatchQuery { opponent: someone, ..all }, "(player=? AND opponent=? AND (finished_at,id)>(?,?) AND"),
            (MatchQuery { tournament: someone, ..all }, "PRIMARY KEY (player=? AND finished_at=? AND id=?)"),
        ] {
            let tally = Tally::new(Uuid::max(), query);
            let (Step::Add(stretch) | Step::TakeAway(stretch)) = tally.steps[0] else { panic!("nothing is counted") };
            let plan = planner.plan(tally.push_count(sql(EXPLAIN), stretch, tally.start_of_period(), true)).await;
            assert!(plan.contains(index), "{plan}");
        }
    }
}
