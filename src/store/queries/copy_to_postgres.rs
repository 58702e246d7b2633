//! Copying a site from SQLite to Postgres.

use anyhow::ensure;

use crate::{
    store::db::{CopyProgress, Store, sql},
    support::time::SECOND,
};

impl Store {
    /// Copies this SQLite database to an unused Postgres one, in one transaction. Returns the number of rows.
    pub(crate) async fn copy_to(&self, target: &Store, report: impl FnMut(CopyProgress)) -> anyhow::Result<u64> {
        ensure!(!self.is_shared() && target.is_shared(), "a copy goes from a sqlite:// database to a postgres:// one");
        let (clock, _) = target.read_clock("").await?;
        let mut tx = target.begin().await?;
        tx.execute(sql("SET LOCAL idle_in_transaction_session_timeout = 0")).await?;
        tx.execute(sql("SET LOCAL statement_timeout = 0")).await?;
        let query = "SELECT EXISTS (SELECT 1 FROM players WHERE kind <> 'builtin') AS has_players, \
                     EXISTS (SELECT 1 FROM heartbeat WHERE at > $1) AS has_server";
        let usage = tx.fetch(sql(query).bind(clock.system + clock.ahead - 2 * SECOND)).await?.remove(0);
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
