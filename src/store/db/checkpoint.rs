//! Checkpoints of SQLite's write-ahead log, in the background. Left to itself, SQLite checkpoints inside a commit, and
//! all the moves in that commit wait for it.

use std::time::Duration;

use sqlx::SqlitePool;

use super::{
    error::{StoreError, with_timeout},
    handle::Store,
    pools::Pools,
    row::Row,
    sql::sql,
};

const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// A longer log saves writing a page again and again, but its checkpoint holds up the disk for longer.
const CHECKPOINT_PAGES: i64 = 2000;
/// Where SQLite checkpoints by itself, if this falls behind or no server is running.
pub(super) const AUTO_CHECKPOINT_PAGES: i64 = 8 * CHECKPOINT_PAGES;
const CHECKPOINT: &str = "PRAGMA wal_checkpoint(PASSIVE)";
/// Each pass copies only what was written during the one before.
const PASSES: usize = 3;

impl Store {
    /// Never returns on SQLite. Postgres needs none of this.
    pub(crate) async fn keep_checkpointing(self) {
        let Pools::Sqlite { checkpointer, .. } = self.pools() else { return };
        let mut was_failing = false;
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            let outcome = self.checkpoint_if_due(checkpointer).await;
            if !was_failing && let Err(error) = &outcome {
                tracing::warn!(%error, "a checkpoint failed; trying again until it works");
            }
            was_failing = outcome.is_err();
        }
    }

    async fn checkpoint_if_due(&self, checkpointer: &SqlitePool) -> Result<(), StoreError> {
        if pages_in_log(checkpointer).await? < CHECKPOINT_PAGES {
            return Ok(());
        }
        for _ in 0..PASSES {
            with_timeout(sqlx::query(CHECKPOINT).fetch_one(checkpointer)).await?;
        }
        // The log restarts only if a commit finds all of it checkpointed, so the writer runs the last pass.
        self.execute(sql(CHECKPOINT)).await.map(drop)
    }
}

async fn pages_in_log(checkpointer: &SqlitePool) -> Result<i64, StoreError> {
    let status = with_timeout(sqlx::query("PRAGMA wal_checkpoint(NOOP)").fetch_one(checkpointer)).await?;
    Row::Sqlite(status).get("log")
}
