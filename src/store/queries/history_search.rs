//! A search of the finished matches, as walks down indexes that hold little else than what it asks for.

use uuid::Uuid;

use crate::{
    rules::GameKind,
    store::{Pools, db::sql::Sql},
    support::time::Millis,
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

/// The part of the matches that one index holds in order.
#[derive(Clone, Copy)]
struct Walk {
    player: Option<Uuid>,
    opponent: Option<Uuid>,
    only_listed: bool,
    slice: Option<Slice>,
}

/// One run of `matches_by_result` or `participations_by_result`.
#[derive(Clone, Copy)]
struct Slice {
    game: GameKind,
    result: Filed,
    listed: bool,
}

/// How those indexes file a result. Without a player, any decided match is a win.
#[derive(Clone, Copy)]
enum Filed {
    Imported = -2,
    Aborted = -1,
    Loss = 0,
    Draw = 1,
    Win = 2,
}

impl From<Ending> for Filed {
    fn from(ending: Ending) -> Filed {
        match ending {
            Ending::Win => Filed::Win,
            Ending::Loss => Filed::Loss,
            Ending::Draw => Filed::Draw,
            Ending::Aborted => Filed::Aborted,
        }
    }
}

// A database uses an index on an expression only where a query repeats it.
const MATCH_RESULT: &str = "CASE WHEN reason = 'aborted' THEN -1 WHEN winner IS NULL THEN 1 ELSE 2 END";
const PLAYER_RESULT: &str = "coalesce(half_points, CASE WHEN opponent IS NULL THEN -2 ELSE -1 END)";

impl MatchQuery {
    /// Ends a `SELECT` of columns of `m`, the matches. They come newest first.
    pub(in crate::store) fn sql(&self, select: Sql, limit: u32, pools: &Pools) -> Sql {
        let mut query = select.push("FROM (");
        for (index, walk) in self.visible_parts().into_iter().flat_map(|walk| self.narrow(walk)).enumerate() {
            let union = if index == 0 { "" } else { " UNION " };
            query = self.walk(query.push(union).push("SELECT * FROM ("), walk, limit, pools).push(") AS walk");
        }
        query
            .push_bind(" ORDER BY 1 DESC, 2 DESC LIMIT ", limit)
            .push(") AS page CROSS JOIN matches m WHERE m.finished_at = page.finished_at AND m.id = page.id")
            .push(" ORDER BY page.finished_at DESC, page.id DESC")
    }

    /// The walks that together cover what the caller may see.
    fn visible_parts(&self) -> Vec<Walk> {
        let all = Walk { player: self.player, opponent: self.opponent, only_listed: false, slice: None };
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

    /// A rare game or result would make one walk read on and on, so each slice that could hold it gets its own.
    fn narrow(&self, walk: Walk) -> Vec<Walk> {
        if walk.opponent.is_some() || (self.game.is_none() && self.ending.is_none()) {
            return vec![walk];
        }
        let results = match self.ending.map(Filed::from) {
            None => vec![Filed::Win, Filed::Loss, Filed::Draw, Filed::Aborted, Filed::Imported],
            // An importer has neither won nor lost.
            Some(result @ (Filed::Win | Filed::Loss)) => vec![result],
            Some(result) => vec![result, Filed::Imported],
        };
        let listings: &[bool] = if walk.only_listed { &[true] } else { &[true, false] };
        let mut walks = Vec::new();
        for &game in GameKind::ALL.iter().filter(|game| self.game.is_none_or(|wanted| wanted == **game)) {
            for &result in &results {
                if walk.player.is_some() || !matches!(result, Filed::Loss | Filed::Imported) {
                    walks.extend(
                        listings.iter().map(|&listed| Walk { slice: Some(Slice { game, result, listed }), ..walk }),
                    );
                }
            }
        }
        walks
    }

    /// Appends the query for one walk's keys. It has no join, of which Postgres would expect one row, and so read and
    /// sort all rather than stop at the limit.
    fn walk(&self, query: Sql, walk: Walk, limit: u32, pools: &Pools) -> Sql {
        let (table, result) =
            if walk.player.is_some() { ("participations k", PLAYER_RESULT) } else { ("matches k", MATCH_RESULT) };
        let mut query = query
            .push("SELECT finished_at, id FROM ")
            .push(table)
            .push(if matches!(pools, Pools::Sqlite { .. }) { walk.sqlite_index() } else { "" })
            .push_bind(" WHERE (finished_at, id) < (", self.before.0)
            .push_bind(", ", self.before.1)
            .push(")")
            .push_some(" AND finished_at >= ", self.since)
            .push_some(" AND player = ", walk.player)
            .push_some(" AND opponent = ", walk.opponent)
            .push_some(" AND game = ", walk.slice.map(|slice| slice.game).or(self.game).map(GameKind::name))
            .push_some(" AND listed = ", walk.slice.map(|slice| slice.listed))
            .push(if walk.only_listed && walk.slice.is_none() { " AND listed" } else { "" });
        let wanted = self.ending.map(Filed::from);
        if let Some(filed) = walk.slice.map(|slice| slice.result).or(wanted) {
            query = query.push(" AND ").push(result).push_bind(" = ", filed as i64);
            if let (Filed::Imported, Some(wanted)) = (filed, wanted) {
                query = query.push(" AND (SELECT ").push(MATCH_RESULT);
                query =
                    query.push_bind(" FROM matches WHERE finished_at = k.finished_at AND id = k.id) = ", wanted as i64);
            }
        }
        query.push_bind(" ORDER BY finished_at DESC, id DESC LIMIT ", limit)
    }
}

impl Walk {
    /// Left to itself, SQLite looks among all of a player's matches.
    fn sqlite_index(self) -> &'static str {
        match self {
            Walk { opponent: Some(_), .. } => " INDEXED BY participations_by_opponent",
            Walk { player: Some(_), slice: Some(_), .. } => " INDEXED BY participations_by_result",
            Walk { player: Some(_), only_listed: true, .. } => " INDEXED BY listed_participations",
            Walk { slice: Some(_), .. } => " INDEXED BY matches_by_result",
            _ => "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{Role, Store, db::sql::sql};

    #[tokio::test]
    async fn sqlite_walks_the_index_that_holds_only_what_is_asked_for() {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}", folder.path().join("plans.db").display());
        let (store, someone) = (Store::open(&url, Role::Server).await.unwrap(), Some(Uuid::max()));
        let (visibility, before) = (Visibility::Listed { and_own: None }, (Millis::MAX, Uuid::nil()));
        let all =
            MatchQuery { visibility, player: None, opponent: None, ending: None, game: None, since: None, before };
        let (sungka, draw) = (Some(GameKind::Sungka), Some(Ending::Draw));
        let by_match = "matches_by_result (game=? AND <expr>=? AND listed=? AND (finished_at,id)<(?,?))";
        let by_player =
            "participations_by_result (player=? AND game=? AND <expr>=? AND listed=? AND (finished_at,id)<(?,?))";
        for (query, index) in [
            (all, "listed_matches ("),
            (MatchQuery { game: sungka, ..all }, by_match),
            (MatchQuery { ending: draw, visibility: Visibility::All, ..all }, by_match),
            (MatchQuery { player: someone, ..all }, "listed_participations"),
            (MatchQuery { player: someone, ending: Some(Ending::Loss), ..all }, by_player),
            (MatchQuery { player: someone, game: sungka, ending: draw, ..all }, by_player),
            (MatchQuery { player: someone, opponent: someone, ..all }, "participations_by_opponent"),
        ] {
            let plan =
                store.fetch(query.sql(sql("EXPLAIN QUERY PLAN SELECT m.ply "), 50, &store.0.pools)).await.unwrap();
            let plan = Vec::from_iter(plan.iter().map(|step| step.get::<&str>(3).unwrap())).join("\n");
            assert!(plan.contains(index) && !plan.contains("SCAN m") && !plan.contains("SCAN k"), "{plan}");
        }
    }
}
