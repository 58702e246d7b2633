//! Folding SQLite's write-ahead log into its file. Left to itself, SQLite does that inside one commit in so many, and
//! all the moves in that commit wait for it.

use std::time::Duration;

use sqlx::{ConnectOptions, SqliteConnection, SqlitePool};

use super::{Pools, Store, StoreError, in_time, sql::sql};

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// A longer log saves writing a page again and again, but its folding holds up the disk for longer.
const FOLD_AT_PAGES: i64 = 2000;
/// Where SQLite steps in, if this falls behind or no server is running.
pub(super) const MOST_PAGES: i64 = 8 * FOLD_AT_PAGES;
const FOLD: &str = "PRAGMA wal_checkpoint(PASSIVE)";
/// Each pass has only what was written during the one before.
const PASSES: usize = 3;

impl Store {
    /// Runs until it is dropped.
    pub(crate) async fn keep_checkpointing(self) {
        let Pools::Sqlite { writer, .. } = &self.0.pools else { return };
        loop {
            let Err(error) = self.checkpoint_beside(writer).await;
            tracing::debug!(%error, "a checkpoint failed");
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    async fn checkpoint_beside(&self, writer: &SqlitePool) -> Result<std::convert::Infallible, StoreError> {
        let mut own = in_time(writer.connect_options().connect()).await?;
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            if checkpoint(&mut own, "PRAGMA wal_checkpoint(NOOP)").await? >= FOLD_AT_PAGES {
                for _ in 0..PASSES {
                    checkpoint(&mut own, FOLD).await?;
                }
                // The log starts again only if a commit finds all of it folded, so the last pass is between two.
                self.execute(sql(FOLD)).await?;
            }
        }
    }
}

/// Gives the pages in the log.
async fn checkpoint(connection: &mut SqliteConnection, pragma: &'static str) -> Result<i64, StoreError> {
    let (_is_busy, pages): (bool, i64) = in_time(sqlx::query_as(pragma).fetch_one(connection)).await?;
    Ok(pages)
}
