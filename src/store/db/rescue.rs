//! Notices that a SQLite database's files are gone, and saves what the open connections still hold.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, bail};
use sqlx::SqlitePool;
use tokio::{task::spawn_blocking, time::sleep};

use super::{
    error::{StoreError, one_line, with_timeout},
    handle::Store,
    pools::Pools,
    row::Row,
};
use crate::support::{files::private_file, time::system_now};

const CHECK_EVERY: Duration = Duration::from_millis(250);
/// How the added extension of a saved copy begins.
const RESCUED: &str = "rescued-";

impl Store {
    /// Resolves once a file of the database is no longer at its path, and says which.
    pub(crate) async fn wait_for_lost_file(self) -> String {
        loop {
            sleep(CHECK_EVERY).await;
            if let Some(loss) = self.lost_file().await {
                return loss;
            }
        }
    }

    async fn lost_file(&self) -> Option<String> {
        let store = self.clone();
        spawn_blocking(move || store.sqlite_files()?.first_loss()).await.ok()?
    }

    /// If a file is lost, saves every commit and logs where. Call it after the last write, and before closing.
    pub(crate) async fn rescue_if_lost(&self) {
        let (Pools::Sqlite { writer, .. }, Some(files)) = (self.pools(), self.sqlite_files()) else { return };
        if self.lost_file().await.is_none() {
            return;
        }
        // A log that was left full would be applied to whichever database is at the path next.
        let is_checkpointed = empty_the_log(writer).await.unwrap_or(false);
        let database = &files.database;
        if is_checkpointed && database.loss().is_none() {
            tracing::warn!("nothing is lost: every commit is now in {}", database.path.display());
            return;
        }
        match save_copy(writer, &database.path).await {
            Ok(copy) => tracing::warn!("saved the database as {}; restore that file to keep its games", copy.display()),
            Err(error) => tracing::error!("can't save a copy of the database: {error:#}"),
        }
    }
}

/// Refuses to make a new database in the place of one that was saved. It would tell every browser that its token is
/// unknown, and guests would lose their games for good.
pub(super) fn check_none_was_rescued(database: &Path) -> anyhow::Result<()> {
    if database.exists() {
        return Ok(());
    }
    let database = std::path::absolute(database)?;
    let is_its_copy = |path: &PathBuf| {
        path.file_stem() == database.file_name()
            && path.extension().is_some_and(|extension| extension.to_string_lossy().starts_with(RESCUED))
    };
    let neighbours = database.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten();
    match neighbours.flatten().map(|entry| entry.path()).filter(is_its_copy).max() {
        Some(copy) => bail!("it is gone, but was saved as {}: rename that back, or move it away", copy.display()),
        None => Ok(()),
    }
}

/// False if a reader kept part of it from being checkpointed.
async fn empty_the_log(writer: &SqlitePool) -> Result<bool, StoreError> {
    let status = with_timeout(sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(writer)).await?;
    Ok(Row::Sqlite(status).get::<i64>("busy")? == 0)
}

/// Writes it to the database's folder, or to the nearest one above that still exists.
async fn save_copy(writer: &SqlitePool, database: &Path) -> anyhow::Result<PathBuf> {
    let folder = database.ancestors().skip(1).find(|folder| folder.is_dir()).context("its folder is gone")?;
    let name = database.file_name().unwrap_or_default();
    let copy = folder.join(name).with_added_extension(format!("{RESCUED}{}", system_now()));
    let file =
        private_file().create_new(true).open(&copy).with_context(|| format!("can't create {}", copy.display()))?;
    let write = async {
        let name = copy.to_str().context("its name is not UTF-8")?;
        sqlx::query("VACUUM INTO $1").bind(name).execute(writer).await.map_err(one_line)?;
        anyhow::Ok(file.sync_all()?)
    };
    write.await.inspect_err(|_| drop(fs::remove_file(&copy)))?;
    Ok(copy)
}
