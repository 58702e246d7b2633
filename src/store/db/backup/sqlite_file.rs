//! Work on a whole SQLite file. It takes as long as the file is large, so it has no timeout and a connection of its own.

use std::{path::Path, time::Duration};

use anyhow::{Context, ensure};
use sqlx::{ConnectOptions, Connection, Row, SqliteConnection, sqlite::SqliteConnectOptions};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::draft::Draft;
use crate::{
    store::db::{
        error::{StoreError, one_line},
        sqlite_format::{Format, format_of},
    },
    support::files::{in_background, sync_file},
};

/// How many of SQLite's instructions run between two looks at whether to stop.
const INSTRUCTIONS_BETWEEN_CHECKS: i32 = 10_000;
const LOCK_WAIT: Duration = Duration::from_secs(2);
const MEGABYTE: u64 = 1_000_000;

/// What SQLite has found wrong with a file.
#[derive(Debug, thiserror::Error)]
#[error("it is damaged ({0})")]
pub(super) struct Damage(String);

fn damage_or_failure(error: sqlx::Error) -> anyhow::Error {
    match StoreError::from(error) {
        error if error.is_damaged_page() => Damage("a page can't be read".to_owned()).into(),
        error => one_line(error),
    }
}

/// Dropping it interrupts what SQLite is doing.
pub(super) struct SqliteFile {
    connection: SqliteConnection,
    _interrupt: DropGuard,
}

impl SqliteFile {
    pub(super) async fn at(path: &Path) -> anyhow::Result<SqliteFile> {
        SqliteFile::open(&SqliteConnectOptions::new().filename(path).busy_timeout(LOCK_WAIT)).await
    }

    pub(super) async fn open(options: &SqliteConnectOptions) -> anyhow::Result<SqliteFile> {
        let mut connection = options.clone().disable_statement_logging().connect().await.map_err(damage_or_failure)?;
        let dropped = CancellationToken::new();
        let interrupt = dropped.clone().drop_guard();
        let may_go_on = move || !dropped.is_cancelled();
        connection.lock_handle().await.map_err(one_line)?.set_progress_handler(INSTRUCTIONS_BETWEEN_CHECKS, may_go_on);
        Ok(SqliteFile { connection, _interrupt: interrupt })
    }

    /// Closes the file, whatever came of the work: Windows can't rename or delete one that SQLite has open.
    pub(super) async fn close_after<T>(self, outcome: anyhow::Result<T>) -> anyhow::Result<T> {
        let closed = self.connection.close().await.map_err(one_line);
        outcome.and_then(|value| closed.map(|()| value))
    }

    pub(super) async fn format(&mut self) -> anyhow::Result<Format> {
        format_of(&mut self.connection).await
    }

    /// Copies the database as it stands at one moment, while others go on writing to it.
    pub(super) async fn copy_into(&mut self, draft: &Draft) -> anyhow::Result<()> {
        let path = draft.path();
        self.check_room_at(&path).await.with_context(|| draft.cant_write())?;
        let name = path.to_str().context("the backup's name is not UTF-8")?;
        let copied = sqlx::query("VACUUM INTO $1").bind(name).execute(&mut self.connection).await;
        match copied.map_err(damage_or_failure) {
            Err(error) if !error.is::<Damage>() => Err(error.context(draft.cant_write())),
            copied => copied.map(drop),
        }
    }

    /// A copy that filled the database's own disk would stop every game.
    async fn check_room_at(&mut self, path: &Path) -> anyhow::Result<()> {
        let size = "SELECT (page_count - freelist_count) * page_size \
                    FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        let size: i64 = sqlx::query_scalar(size).fetch_one(&mut self.connection).await.map_err(damage_or_failure)?;
        let needed = size as u64 + MEGABYTE;
        // Some file systems give no figures, or only zeros.
        let disk = fs4::statvfs(path).ok().filter(|disk| disk.total_space() > 0);
        let has_room = disk.is_none_or(|disk| disk.available_space() >= needed);
        ensure!(has_room, "the disk is too full for a copy, which needs {} MB", needed.div_ceil(MEGABYTE));
        Ok(())
    }

    /// Reads every page, and compares each index with its table.
    pub(super) async fn check_integrity(&mut self) -> anyhow::Result<()> {
        let findings = sqlx::query_scalar("PRAGMA integrity_check(1000000)").fetch_all(&mut self.connection).await;
        let findings: Vec<String> = findings.map_err(damage_or_failure)?;
        // A repair leaves pages unused. The line with stars is a heading.
        let is_fault = |line: &&str| *line != "ok" && !line.starts_with("***") && !line.ends_with("never used");
        match findings.iter().flat_map(|finding| finding.lines()).find(is_fault) {
            Some(fault) => Err(Damage(fault.to_owned()).into()),
            None => Ok(()),
        }
    }

    /// Moves every commit from the write-ahead log into the file. False if another connection kept it from that.
    pub(super) async fn empty_the_log(&mut self) -> anyhow::Result<bool> {
        let status = sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(&mut self.connection).await;
        Ok(status.map_err(damage_or_failure)?.try_get::<i64, _>("busy")? == 0)
    }
}

/// Checks a copy that has just been written, and flushes it to the disk.
pub(super) async fn verify(draft: &Draft) -> anyhow::Result<()> {
    let path = draft.path();
    let mut file = SqliteFile::at(&path).await?;
    let checked = file.check_integrity().await;
    file.close_after(checked).await?;
    in_background(move || sync_file(&path)).await.with_context(|| draft.cant_write())
}

/// Makes the file alone the whole database. False if another connection kept it from that.
pub(super) async fn empty_the_log_of(path: &Path) -> anyhow::Result<bool> {
    let mut file = SqliteFile::at(path).await?;
    let emptied = file.empty_the_log().await;
    file.close_after(emptied).await
}
