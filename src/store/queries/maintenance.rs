//! Upkeep that spans the features.

use anyhow::ensure;
use uuid::Uuid;

use crate::{
    store::db::{CopyProgress, Store, StoreError, sql},
    support::time::SECOND,
};

impl Store {
    /// Rooms that an index names and the log doesn't have.
    pub(crate) async fn indexed_without_log(&self) -> Result<Vec<Uuid>, StoreError> {
        let query = "SELECT id FROM (SELECT id FROM rooms UNION ALL SELECT id FROM matches) AS indexed \
                     WHERE NOT EXISTS (SELECT 1 FROM events WHERE room = id) LIMIT 1000";
        self.fetch(sql(query)).await?.iter().map(|row| row.get("id")).collect()
    }

    /// Copies this SQLite database to an unused Postgres one, in one transaction. Returns the number of rows.
    pub(crate) async fn copy_to(&self, target: &Store, report: impl FnMut(CopyProgress)) -> anyhow::Result<u64> {
        ensure!(!self.is_shared() && target.is_shared(), "a copy goes from a sqlite:// database to a postgres:// one");
        let mut tx = target.begin().await?;
        tx.execute(sql("SET LOCAL idle_in_transaction_session_timeout = 0")).await?;
        tx.execute(sql("SET LOCAL statement_timeout = 0")).await?;
        let query = "SELECT EXISTS (SELECT 1 FROM players WHERE kind <> 'builtin') AS has_players, \
                     EXISTS (SELECT 1 FROM heartbeat WHERE at > $1) AS has_server";
        let usage = tx.fetch(sql(query).bind(target.now() - 2 * SECOND)).await?.remove(0);
        ensure!(!usage.get::<bool>("has_players")?, "the Postgres database already has players; give it an empty one");
        ensure!(
            !usage.get::<bool>("has_server")?,
            "a server has just been using the Postgres database: stop it, and try again in a few seconds"
        );
        let copied = self.copy_tables(&mut tx, report).await?;
        tx.commit().await?;
        Ok(copied)
    }
}
