//! A search of the finished matches: a union of index scans, each of which reads little more than a page of results.

use uuid::Uuid;

use super::class_rules::any_class_only;
use crate::{rules::GameKind, store::db::Sql, support::time::Millis};

/// Which matches a caller may find: their own, and those of others, but for any that was taken down or in which a
/// class-only pupil played.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visibility {
    pub caller: Option<Uuid>,
    /// Of others' matches, only the public and rated ones.
    pub only_listed: bool,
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
    /// The cursor for keyset paging: only matches that sort before this time and id.
    pub before: (Millis, Uuid),
}

/// A scan of one index, newest first.
#[derive(Clone, Copy)]
struct Scan {
    player: Option<Uuid>,
    opponent: Option<Uuid>,
    only_listed: bool,
    is_of_others: bool,
    prefix: Option<Prefix>,
}

/// Fixed values for the leading columns of `matches_by_result` or `participations_by_result`.
#[derive(Clone, Copy)]
struct Prefix {
    game: GameKind,
    result: ResultCode,
    listed: bool,
}

/// How those indexes encode a result. Without a player, any decided match is a win.
#[derive(Clone, Copy)]
enum ResultCode {
    Imported = -2,
    Aborted = -1,
    Loss = 0,
    Draw = 1,
    Win = 2,
}

impl From<Ending> for ResultCode {
    fn from(ending: Ending) -> ResultCode {
        match ending {
            Ending::Win => ResultCode::Win,
            Ending::Loss => ResultCode::Loss,
            Ending::Draw => ResultCode::Draw,
            Ending::Aborted => ResultCode::Aborted,
        }
    }
}

// A database uses an index on an expression only where a query repeats it.
const MATCH_RESULT: &str = "CASE WHEN reason = 'aborted' THEN -1 WHEN winner IS NULL THEN 1 ELSE 2 END";
const PLAYER_RESULT: &str = "coalesce(half_points, CASE WHEN opponent IS NULL THEN -2 ELSE -1 END)";

impl MatchQuery {
    /// Ends a `SELECT` of columns of `m`, the matches. They come newest first.
    pub(super) fn sql(&self, select: Sql, limit: u32, is_sqlite: bool) -> Sql {
        self.keys_sql(select.push("FROM ("), limit, is_sqlite)
            .push(") AS page CROSS JOIN matches m WHERE m.finished_at = page.finished_at AND m.id = page.id")
            .push(" ORDER BY page.finished_at DESC, page.id DESC")
    }

    /// Appends a `SELECT` of only their `finished_at` and `id`.
    pub(super) fn keys_sql(&self, mut query: Sql, limit: u32, is_sqlite: bool) -> Sql {
        let scans = self.visible_scans().into_iter().flat_map(|scan| self.split_by_prefix(scan));
        for (index, scan) in scans.enumerate() {
            if index > 0 {
                query = query.push(" UNION ");
            }
            query = self.push_scan(query.push("SELECT * FROM ("), scan, limit, is_sqlite).push(") AS walk");
        }
        query.push_bind(" ORDER BY 1 DESC, 2 DESC LIMIT ", limit)
    }

    /// The scans that together cover what the caller may see.
    fn visible_scans(&self) -> Vec<Scan> {
        let all = Scan {
            player: self.player,
            opponent: self.opponent,
            only_listed: false,
            is_of_others: false,
            prefix: None,
        };
        let others = Scan { only_listed: self.visibility.only_listed, is_of_others: true, ..all };
        match self.visibility.caller {
            None => vec![others],
            own if own == self.player || own == self.opponent => vec![all],
            own if self.player.is_none() => vec![others, Scan { player: own, ..all }],
            own if self.opponent.is_none() => vec![others, Scan { opponent: own, ..all }],
            Some(_) => vec![others],
        }
    }

    /// A rare game or result would make one scan read on and on, so each prefix that could hold it gets its own.
    fn split_by_prefix(&self, scan: Scan) -> Vec<Scan> {
        if scan.opponent.is_some() || (self.game.is_none() && self.ending.is_none()) {
            return vec![scan];
        }
        let results = match self.ending.map(ResultCode::from) {
            None => {
                vec![ResultCode::Win, ResultCode::Loss, ResultCode::Draw, ResultCode::Aborted, ResultCode::Imported]
            }
            // An importer has neither won nor lost.
            Some(result @ (ResultCode::Win | ResultCode::Loss)) => vec![result],
            Some(result) => vec![result, ResultCode::Imported],
        };
        let listings: &[bool] = if scan.only_listed { &[true] } else { &[true, false] };
        let mut scans = Vec::new();
        for &game in GameKind::ALL.iter().filter(|game| self.game.is_none_or(|wanted| wanted == **game)) {
            for &result in &results {
                if scan.player.is_some() || !matches!(result, ResultCode::Loss | ResultCode::Imported) {
                    scans.extend(
                        listings.iter().map(|&listed| Scan { prefix: Some(Prefix { game, result, listed }), ..scan }),
                    );
                }
            }
        }
        scans
    }

    /// Appends the query for one scan's keys. It avoids a join: Postgres would expect one row from that, and would
    /// read and sort everything rather than stop at the limit.
    fn push_scan(&self, query: Sql, scan: Scan, limit: u32, is_sqlite: bool) -> Sql {
        let table = if scan.player.is_some() { "participations k" } else { "matches k" };
        let result = if scan.player.is_some() { PLAYER_RESULT } else { MATCH_RESULT };
        let mut query = query
            .push("SELECT finished_at, id FROM ")
            .push(table)
            .push(if is_sqlite { scan.sqlite_index() } else { "" })
            .push_bind(" WHERE (finished_at, id) < (", self.before.0)
            .push_bind(", ", self.before.1)
            .push(")")
            .push_some(" AND finished_at >= ", self.since)
            .push_some(" AND player = ", scan.player)
            .push_some(" AND opponent = ", scan.opponent)
            .push_some(" AND game = ", scan.prefix.map(|prefix| prefix.game).or(self.game).map(GameKind::name))
            .push_some(" AND listed = ", scan.prefix.map(|prefix| prefix.listed))
            .push(if scan.only_listed && scan.prefix.is_none() { " AND listed" } else { "" });
        if scan.is_of_others {
            query = query.push(" AND NOT ").push(match scan.player {
                Some(_) => any_class_only!("k.player, k.opponent"),
                None => any_class_only!("k.player0, k.player1"),
            });
            query = query.push(" AND 0 = (SELECT count(*) FROM hidden_matches WHERE room = k.id)");
        }
        let wanted = self.ending.map(ResultCode::from);
        if let Some(code) = scan.prefix.map(|prefix| prefix.result).or(wanted) {
            query = query.push(" AND ").push(result).push_bind(" = ", code as i64);
            if let (ResultCode::Imported, Some(wanted)) = (code, wanted) {
                query = query.push(" AND (SELECT ").push(MATCH_RESULT);
                query =
                    query.push_bind(" FROM matches WHERE finished_at = k.finished_at AND id = k.id) = ", wanted as i64);
            }
        }
        query.push_bind(" ORDER BY finished_at DESC, id DESC LIMIT ", limit)
    }
}

impl Scan {
    /// Left to itself, SQLite looks among all of a player's matches.
    fn sqlite_index(self) -> &'static str {
        match self {
            Scan { opponent: Some(_), .. } => " INDEXED BY participations_by_opponent",
            Scan { player: Some(_), prefix: Some(_), .. } => " INDEXED BY participations_by_result",
            Scan { player: Some(_), only_listed: true, .. } => " INDEXED BY listed_participations",
            Scan { prefix: Some(_), .. } => " INDEXED BY matches_by_result",
            _ => "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::db::{Role, Store, sql};

    #[tokio::test]
    async fn sqlite_scans_the_index_that_holds_only_what_is_asked_for() {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}", folder.path().join("plans.db").display());
        let store = Store::open(&url, Role::Server).await.unwrap();
        let someone = Some(Uuid::max());
        let visibility = Visibility { caller: None, only_listed: true };
        let before = (Millis::MAX, Uuid::nil());
        let all =
            MatchQuery { visibility, player: None, opponent: None, ending: None, game: None, since: None, before };
        let sungka = Some(GameKind::Sungka);
        let draw = Some(Ending::Draw);
        let by_match = "matches_by_result (game=? AND <expr>=? AND listed=? AND (finished_at,id)<(?,?))";
        let by_player =
            "participations_by_result (player=? AND game=? AND <expr>=? AND listed=? AND (finished_at,id)<(?,?))";
        for (query, index) in [
            (all, "listed_matches ("),
            (MatchQuery { game: sungka, ..all }, by_match),
            (MatchQuery { ending: draw, visibility: Visibility { only_listed: false, ..visibility }, ..all }, by_match),
            (MatchQuery { player: someone, ..all }, "listed_participations"),
            (MatchQuery { player: someone, ending: Some(Ending::Loss), ..all }, by_player),
            (MatchQuery { player: someone, game: sungka, ending: draw, ..all }, by_player),
            (MatchQuery { player: someone, opponent: someone, ..all }, "participations_by_opponent"),
        ] {
            let plan = store.fetch(query.sql(sql("EXPLAIN QUERY PLAN SELECT m.ply "), 50, true)).await.unwrap();
            let plan = Vec::from_iter(plan.iter().map(|step| step.get::<&str>("detail").unwrap())).join("\n");
            assert!(
                plan.contains(index)
                    && !plan.contains("SCAN m")
                    && !plan.contains("SCAN k")
                    && !plan.contains("SCAN c"),
                "{plan}"
            );
        }
    }
}
