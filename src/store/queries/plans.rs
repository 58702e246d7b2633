//! Tests of how SQLite plans the queries that could read a whole table. It has no statistics, so an empty file will do.

use super::{agent_seeks::IN_FREE_GAMES, kgp::LADDER, reports::ANY_MODERATOR};
use crate::store::db::{Role, Sql, Store, sql};

pub(super) const EXPLAIN: &str = "EXPLAIN QUERY PLAN ";

pub(super) struct Planner {
    store: Store,
    _folder: tempfile::TempDir,
}

impl Planner {
    pub(super) async fn new() -> Planner {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}", folder.path().join("plans.db").display());
        Planner { store: Store::open(&url, Role::Server).await.unwrap(), _folder: folder }
    }

    /// A line for each step. `query` begins with [`EXPLAIN`].
    pub(super) async fn plan(&self, query: Sql) -> String {
        let steps = self.store.fetch(query).await.unwrap();
        Vec::from_iter(steps.iter().map(|step| step.get::<&str>("detail").unwrap())).join("\n")
    }
}

#[tokio::test]
async fn sqlite_scans_only_the_small_table_or_the_index_in_order() {
    let planner = Planner::new().await;
    let ladder = sql(EXPLAIN).push(LADDER).bind(50_i64).bind(0_i64).bind(0_i64);
    for (query, scans) in [
        (sql(EXPLAIN).push(ANY_MODERATOR), &["SCAN roles"][..]),
        (sql(EXPLAIN).push(IN_FREE_GAMES), &["SCAN g"]),
        (ladder, &["SCAN agents USING INDEX agents_by_rank", "SCAN page"]),
    ] {
        let plan = planner.plan(query).await;
        assert_eq!(Vec::from_iter(plan.lines().filter(|step| step.starts_with("SCAN"))), scans, "{plan}");
    }
}
