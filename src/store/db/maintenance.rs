//! Looking after the database as a whole.

use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::sql::sql;
use crate::{
    store::{Pools, Store, StoreError},
    support::time::DAY,
};

impl Store {
    /// Deletes what has served its time. Matches never have.
    pub(crate) async fn prune(&self) -> Result<(), StoreError> {
        self.execute(sql("DELETE FROM idempotency_keys WHERE created_at < $1").bind(self.now() - DAY)).await?;
        self.execute(sql("DELETE FROM sightings WHERE NOT EXISTS (SELECT 1 FROM rooms WHERE id = room)")).await?;
        self.prune_challenges(self.now() - DAY).await?;
        self.prune_chat(self.now() - 30 * DAY).await?;
        self.execute(sql("DELETE FROM sign_in_codes WHERE expires_at < $1").bind(self.now())).await.map(drop)
    }

    /// Rooms that an index names and the log doesn't have.
    pub(crate) async fn indexed_without_log(&self) -> Result<Vec<uuid::Uuid>, StoreError> {
        let query = "SELECT id FROM (SELECT id FROM rooms UNION ALL SELECT id FROM matches) AS indexed \
                     WHERE NOT EXISTS (SELECT 1 FROM events WHERE room = id) LIMIT 1000";
        self.fetch(sql(query)).await?.iter().map(|row| row.get(0)).collect()
    }

    /// Copies a SQLite database as it stands at one moment, while the server goes on writing to it.
    pub(crate) async fn back_up(&self, to: &Path) -> anyhow::Result<()> {
        let Pools::Sqlite { readers, .. } = &self.0.pools else { bail!("this is Postgres: back it up with pg_dump") };
        ensure!(!to.exists(), "{} already exists", to.display());
        // A copy that was cut short must never have the name of a backup.
        let partial = to.with_added_extension("partial");
        std::fs::remove_file(&partial).ok();
        let name = partial.to_str().context("the backup's name is not UTF-8")?;
        let copied = sqlx::query("VACUUM INTO $1").bind(name).execute(readers).await;
        let kept = copied.map_err(std::io::Error::other).and_then(|_| {
            std::fs::File::open(&partial)?.sync_all()?;
            std::fs::rename(&partial, to)
        });
        kept.map_err(|error| {
            std::fs::remove_file(&partial).ok();
            anyhow::anyhow!("can't write {}: {error}", to.display())
        })
    }

    /// Folds SQLite's write-ahead log into the file, so that the file alone is the whole database.
    pub(crate) async fn close(&self) {
        match &self.0.pools {
            Pools::Sqlite { readers, writer, checkpointer } => {
                // The last connection to close does the folding.
                readers.close().await;
                checkpointer.close().await;
                writer.close().await;
            }
            Pools::Postgres { general, journal } => {
                general.close().await;
                journal.close().await;
            }
        }
    }
}
