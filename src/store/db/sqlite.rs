//! Opens and migrates a SQLite file.

use std::{path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use sqlx::{
    ConnectOptions, SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::{
    backup::back_up_if_older,
    checkpoint::AUTO_CHECKPOINT_PAGES,
    error::{migration_failure, one_line},
    files::SqliteFiles,
    handle::Store,
    lock_file::LockFile,
    migrations::SQLITE_MIGRATIONS,
    pools::{ACQUIRE_TIMEOUT, Pools, Reserved},
    rescue::check_none_was_rescued,
    sqlite_indexes,
};
use crate::support::files::private_file;

const GENERAL_READERS: u32 = 4;
const PLAY_READERS: u32 = 2;
const WRITER_CACHE_KIB: i32 = 8 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Creates the database if need be. A SQLite file has only one.
    Server,
    /// A command that needs a SQLite file to exist, and no server to be using it.
    SoleReader,
    /// A command that may run beside the server, on a database that exists.
    Command,
    /// The same, but it leaves the format as it is, so that the release which wrote the database can open the copy.
    Backup,
    /// A copy of a backup, which needs no backup of its own before it is upgraded.
    Restore,
}

pub(super) async fn open(options: SqliteConnectOptions, role: Role) -> anyhow::Result<Store> {
    let path = options.get_filename().to_owned();
    let open = async {
        ensure!(role == Role::Server || path.exists(), "there is no such file");
        check_none_was_rescued(&path)?;
        let lock = matches!(role, Role::Server | Role::SoleReader).then(|| LockFile::take(&path)).transpose()?;
        if !path.exists() {
            // SQLite would let everyone read it. It gives the log and its index the permissions of this file.
            private_file().create(true).truncate(false).open(&path)?;
        }
        let pools = open_pools(options, role).await?;
        let files = SqliteFiles::identify(&path, lock)?;
        if role == Role::Server {
            files.make_private();
        }
        Ok(Store::new(pools, Some(files)))
    };
    open.await.with_context(|| format!("can't open the database {}", path.display()))
}

/// The file's absolute path.
pub(super) fn path_of(options: &SqliteConnectOptions) -> PathBuf {
    std::path::absolute(options.get_filename()).unwrap_or_else(|_| options.get_filename().to_owned())
}

async fn back_up_before_upgrade(options: &SqliteConnectOptions, role: Role) -> anyhow::Result<()> {
    let Some(backup) = back_up_if_older(options).await? else { return Ok(()) };
    let line = format!("upgrading the database; its old format is kept as {}", backup.display());
    match role {
        Role::Server => tracing::info!("{line}"),
        // A command has no log.
        _ => eprintln!("melonpit: {line}"),
    }
    Ok(())
}

async fn open_pools(options: SqliteConnectOptions, role: Role) -> anyhow::Result<Pools> {
    let options = options
        .create_if_missing(false)
        // In a shared cache, a write waits for every reader of its table.
        .shared_cache(false)
        .synchronous(SqliteSynchronous::Full)
        // On macOS a plain fsync leaves the data in the drive's cache. Other systems ignore this.
        .pragma("fullfsync", "on")
        .busy_timeout(Duration::from_secs(2))
        .statement_cache_capacity(256)
        .disable_statement_logging();
    if !matches!(role, Role::Backup | Role::Restore) {
        back_up_before_upgrade(&options, role).await?;
    }
    let reading = options.clone().read_only(true);
    let writing = options
        .journal_mode(SqliteJournalMode::Wal)
        .pragma("journal_size_limit", (64 << 20).to_string())
        .pragma("wal_autocheckpoint", AUTO_CHECKPOINT_PAGES.to_string())
        .pragma("cache_size", (-WRITER_CACHE_KIB).to_string())
        // Or a statement that changes many pages would open and write a temporary file.
        .pragma("temp_store", "memory");

    let writer = open_pool(1, &writing).await?;
    if role != Role::Backup {
        SQLITE_MIGRATIONS.run(&writer).await.map_err(migration_failure)?;
        sqlite_indexes::build_missing(&writer).await?;
    }
    Ok(Pools::Sqlite {
        readers: open_pool(GENERAL_READERS, &reading).await?,
        writer,
        checkpointer: open_pool(1, &writing).await?,
        write_lock: Some(Arc::default()),
        reserved: Reserved { play: open_pool(PLAY_READERS, &reading).await?, journal: open_pool(1, &reading).await? },
    })
}

/// Its connections are opened now and kept. One opened later might find no free descriptor, or another file at the path.
async fn open_pool(size: u32, options: &SqliteConnectOptions) -> anyhow::Result<SqlitePool> {
    let pool = SqlitePoolOptions::new()
        .min_connections(size)
        .max_connections(size)
        .idle_timeout(None)
        .max_lifetime(None)
        .acquire_timeout(ACQUIRE_TIMEOUT)
        .test_before_acquire(false);
    pool.connect_with(options.clone()).await.map_err(one_line)
}
