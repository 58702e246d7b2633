//! A search of the finished matches: a union of index scans, each of which reads little more than a page of results.

use uuid::Uuid;

use super::{class_rules::any_class_only, match_categories::Category};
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
    /// This and `free_play` are not both true.
    pub rated: Option<bool>,
    pub free_play: Option<bool>,
    pub tournament: Option<Uuid>,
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
    group: Option<Group>,
    /// It needs `group`.
    prefix: Option<Prefix>,
}

/// Fixed values for the columns that come just before the time in an index.
#[derive(Clone, Copy)]
struct Group {
    listed: bool,
    category: Category,
}

/// Fixed values for the leading columns of `matches_by_result` or `participations_by_result`.
#[derive(Clone, Copy)]
struct Prefix {
    game: GameKind,
    result: ResultCode,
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
/// Postgres would expect `0 =` to leave one match in 200, and would sort them all rather than stop at the limit.
const NOT_TAKEN_DOWN: &str = " AND 1 <> (SELECT count(*) FROM hidden_matches WHERE room = k.id)";

impl MatchQuery {
    /// Ends a `SELECT` of columns of `m`, the matches. They come newest first.
    pub(super) fn sql(&self, select: Sql, limit: u32, is_sqlite: bool) -> Sql {
        self.keys_sql(select.push("FROM ("), limit, is_sqlite)
            .push(") AS page CROSS JOIN matches m WHERE m.finished_at = page.finished_at AND m.id = page.id")
            .push(" ORDER BY page.finished_at DESC, page.id DESC")
    }

    /// Appends a `SELECT` of only their `finished_at` and `id`.
    pub(super) fn keys_sql(&self, mut query: Sql, limit: u32, is_sqlite: bool) -> Sql {
        if let Some(tournament) = self.tournament {
            let scan = self.push_tournament_scan(query, tournament, is_sqlite);
            return scan.push_bind(" ORDER BY finished_at DESC, id DESC LIMIT ", limit);
        }
        let scans = self.visible_scans().into_iter().flat_map(|scan| self.split(scan));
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
            group: None,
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

    pub(super) fn wants(&self, category: Category) -> bool {
        self.rated.is_none_or(|rated| rated == (category == Category::Rated))
            && self.free_play.is_none_or(|free_play| free_play == (category == Category::FreePlay))
    }

    /// Appends the condition on `category`, if there is one.
    pub(super) fn push_categories(&self, query: Sql) -> Sql {
        match Category::ALL.into_iter().all(|category| self.wants(category)) {
            true => query,
            false => {
                query.push(" AND category IN ").push_list(Category::ALL.into_iter().filter(|one| self.wants(*one)))
            }
        }
    }

    /// A rare category, game or result would make one scan read on and on, so each prefix that could hold it gets its
    /// own.
    fn split(&self, scan: Scan) -> Vec<Scan> {
        let is_by_result = self.game.is_some() || self.ending.is_some();
        // Whoever holds a token has no free play to pass over.
        let is_own = scan.player.is_some() && scan.player == self.visibility.caller;
        let wants_all = self.rated.is_none() && self.free_play.is_none_or(|free_play| is_own && !free_play);
        if scan.opponent.is_some() || (wants_all && !is_by_result && !scan.only_listed) {
            return vec![scan];
        }
        let listed = Category::ALL.map(|category| Group { listed: true, category });
        let unlisted = (!scan.only_listed).then_some(Group { listed: false, category: Category::Casual });
        let mut scans = Vec::new();
        for group in listed.into_iter().chain(unlisted).filter(|group| self.wants(group.category)) {
            let scan = Scan { group: Some(group), ..scan };
            match group.listed && !is_by_result {
                true => scans.push(scan),
                false => scans.extend(self.split_by_result(scan)),
            }
        }
        scans
    }

    fn split_by_result(&self, scan: Scan) -> Vec<Scan> {
        let results = match self.ending.map(ResultCode::from) {
            None => {
                vec![ResultCode::Win, ResultCode::Loss, ResultCode::Draw, ResultCode::Aborted, ResultCode::Imported]
            }
            // An importer has neither won nor lost.
            Some(result @ (ResultCode::Win | ResultCode::Loss)) => vec![result],
            Some(result) => vec![result, ResultCode::Imported],
        };
        let can_occur = |result: &ResultCode| match result {
            ResultCode::Imported => scan.player.is_some() && scan.group.is_some_and(|group| !group.listed),
            ResultCode::Loss => scan.player.is_some(),
            _ => true,
        };
        let mut scans = Vec::new();
        for &game in GameKind::ALL.iter().filter(|game| self.game.is_none_or(|wanted| wanted == **game)) {
            let results = results.iter().copied().filter(can_occur);
            scans.extend(results.map(|result| Scan { prefix: Some(Prefix { game, result }), ..scan }));
        }
        scans
    }

    /// Appends a `SELECT` of the keys of a table's rows within the period.
    fn push_keys(&self, query: Sql, table: &'static str, index: &'static str) -> Sql {
        (query.push("SELECT finished_at, id FROM ").push(table).push(index))
            .push_bind(" WHERE (finished_at, id) < (", self.before.0)
            .push_bind(", ", self.before.1)
            .push(")")
            .push_some(" AND finished_at >= ", self.since)
    }

    /// One scan of the tournament's games, listed or not. Its organiser also gets those of class-only pupils.
    fn push_tournament_scan(&self, query: Sql, tournament: Uuid, is_sqlite: bool) -> Sql {
        let caller = self.visibility.caller;
        let index = if is_sqlite { " INDEXED BY matches_by_tournament" } else { "" };
        let mut query = (self.push_categories(self.push_keys(query, "matches k", index)))
            .push_bind(" AND tournament = ", tournament)
            .push_some(" AND game = ", self.game.map(GameKind::name));
        for player in [self.player, self.opponent].into_iter().flatten() {
            query = query.push_bind(" AND ", player).push(" IN (player0, player1)");
        }
        if self.player.is_some() && self.player == self.opponent {
            query = query.push(" AND player0 = player1");
        }
        query = match self.ending {
            None => query,
            Some(Ending::Win) => {
                query.push_bind(" AND CASE winner WHEN 0 THEN player0 WHEN 1 THEN player1 END = ", self.player)
            }
            Some(Ending::Loss) => {
                query.push_bind(" AND CASE winner WHEN 0 THEN player1 WHEN 1 THEN player0 END = ", self.player)
            }
            Some(ending) => query.push(" AND ").push(MATCH_RESULT).push_bind(" = ", ResultCode::from(ending) as i64),
        };
        (query.push_bind(" AND (", caller).push(" IN (player0, player1) OR (TRUE").push(NOT_TAKEN_DOWN))
            .push(concat!(" AND (NOT ", any_class_only!("k.player0, k.player1")))
            .push_bind(" OR (SELECT organiser FROM tournaments t WHERE t.id = k.tournament) = ", caller)
            .push(")))")
    }

    /// Appends the query for one scan's keys. It avoids a join: Postgres would expect one row from that, and would
    /// read and sort everything rather than stop at the limit.
    fn push_scan(&self, query: Sql, scan: Scan, limit: u32, is_sqlite: bool) -> Sql {
        let table = if scan.player.is_some() { "participations k" } else { "matches k" };
        let result = if scan.player.is_some() { PLAYER_RESULT } else { MATCH_RESULT };
        let query = self
            .push_keys(query, table, if is_sqlite { scan.sqlite_index() } else { "" })
            .push_some(" AND player = ", scan.player)
            .push_some(" AND opponent = ", scan.opponent)
            .push_some(" AND game = ", scan.prefix.map(|prefix| prefix.game).or(self.game).map(GameKind::name));
        // A partial index is used only where a query repeats its condition.
        let mut query = match (scan.group, scan.prefix) {
            (Some(group), Some(_)) => {
                query.push_bind(" AND listed = ", group.listed).push_bind(" AND category = ", group.category)
            }
            (Some(group), None) => query.push_bind(" AND listed AND category = ", group.category),
            (None, _) => self.push_categories(query).push(if scan.only_listed { " AND listed" } else { "" }),
        };
        if scan.is_of_others {
            query = query.push(" AND NOT ").push(match scan.player {
                Some(_) => any_class_only!("k.player, k.opponent"),
                None => any_class_only!("k.player0, k.player1"),
            });
            query = query.push(NOT_TAKEN_DOWN);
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
            Scan { player: Some(_), group: Some(_), .. } => " INDEXED BY listed_participations",
            Scan { prefix: Some(_), .. } => " INDEXED BY matches_by_result",
            Scan { group: Some(_), .. } => " INDEXED BY listed_matches",
            _ => "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{
        db::sql,
        queries::plans::{EXPLAIN, Planner},
    };

    #[tokio::test]
    async fn sqlite_scans_the_index_that_holds_only_what_is_asked_for() {
        let planner = Planner::new().await;
        let someone = Some(Uuid::max());
        let visibility = Visibility { caller: None, only_listed: true };
        let everything = Visibility { only_listed: false, ..visibility };
        let before = (Millis::MAX, Uuid::nil());
        let all = MatchQuery {
            visibility,
            player: None,
            opponent: None,
            ending: None,
            game: None,
            rated: None,
            free_play: None,
            tournament: None,
            since: None,
            before,
        };
        let sungka = Some(GameKind::Sungka);
        let draw = Some(Ending::Draw);
        let by_match = "matches_by_result (game=? AND <expr>=? AND listed=? AND category=? AND (finished_at,id)<(?,?))";
        let by_player = "participations_by_result (player=? AND game=? AND <expr>=? AND listed=? AND category=? AND (finished_at,id)<(?,?))";
        for (query, index) in [
            (all, "listed_matches (category=? AND (finished_at,id)<(?,?))"),
            (MatchQuery { free_play: Some(false), visibility: everything, ..all }, by_match),
            (
                MatchQuery { player: someone, rated: Some(true), visibility: everything, ..all },
                "listed_participations (player=? AND category=?",
            ),
            (
                MatchQuery { tournament: someone, player: someone, ending: draw, ..all },
                "matches_by_tournament (tournament=? AND (finished_at,id)<(?,?))",
            ),
            (MatchQuery { game: sungka, ..all }, by_match),
            (MatchQuery { ending: draw, visibility: everything, ..all }, by_match),
            (MatchQuery { player: someone, ..all }, "listed_participations"),
            (MatchQuery { player: someone, ending: Some(Ending::Loss), ..all }, by_player),
            (MatchQuery { player: someone, game: sungka, ending: draw, ..all }, by_player),
            (MatchQuery { player: someone, opponent: someone, ..all }, "participations_by_opponent"),
        ] {
            let plan = planner.plan(query.sql(sql(EXPLAIN).push("SELECT m.ply "), 50, true)).await;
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
