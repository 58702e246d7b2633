//! Folding SQLite's write-ahead log into its file. Left to itself, SQLite does that inside one commit in so many, and
//! all the moves in that commit wait for it.

use std::time::Duration;

use sqlx::SqlitePool;

use super::sql::sql;
use crate::store::{Pools, Store, StoreError, in_time};

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// A longer log saves writing a page again and again, but its folding holds up the disk for longer.
const FOLD_AT_PAGES: i64 = 2000;
/// Where SQLite steps in, if this falls behind or no server is running.
pub(in crate::store) const MOST_PAGES: i64 = 8 * FOLD_AT_PAGES;
const FOLD: &str = "PRAGMA wal_checkpoint(PASSIVE)";
/// Each pass has only what was written during the one before.
const PASSES: usize = 3;

impl Store {
    /// Runs until it is dropped.
    pub(crate) async fn keep_checkpointing(self) {
        let Pools::Sqlite { checkpointer, .. } = &self.0.pools else { return };
        let mut is_failing = false;
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let folded = self.fold_if_long(checkpointer).await;
            if let (Err(error), false) = (&folded, is_failing) {
                tracing::warn!(%error, "a checkpoint failed; trying again until it works");
            }
            is_failing = folded.is_err();
        }
    }

    async fn fold_if_long(&self, checkpointer: &SqlitePool) -> Result<(), StoreError> {
        if checkpoint(checkpointer, "PRAGMA wal_checkpoint(NOOP)").await? >= FOLD_AT_PAGES {
            for _ in 0..PASSES {
                checkpoint(checkpointer, FOLD).await?;
            }
            // The log starts again only if a commit finds all of it folded, so the last pass is between two.
            self.execute(sql(FOLD)).await?;
        }
        Ok(())
    }
}

/// Gives the pages in the log.
async fn checkpoint(checkpointer: &SqlitePool, pragma: &'static str) -> Result<i64, StoreError> {
    let (_is_busy, pages): (bool, i64) = in_time(sqlx::query_as(pragma).fetch_one(checkpointer)).await?;
    Ok(pages)
}
