//! Opens and migrates a SQLite file.

use std::{str::FromStr, sync::Arc, time::Duration};

use anyhow::{Context, anyhow, ensure};
use sqlx::{
    ConnectOptions, SqlitePool,
    migrate::Migrator,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::{
    checkpoint::AUTO_CHECKPOINT_PAGES,
    error::{migration_failure, one_line},
    files::{SqliteFiles, take_lock_file},
    handle::Store,
    pools::{ACQUIRE_TIMEOUT, Pools, Reserved},
    rescue::check_none_was_rescued,
};

static MIGRATIONS: Migrator = sqlx::migrate!("migrations/sqlite");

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
}

pub(super) async fn open(url: &str, role: Role) -> anyhow::Result<Store> {
    let options = SqliteConnectOptions::from_str(url).map_err(|error| anyhow!("bad SQLite URL: {error}"))?;
    let path = options.get_filename().to_owned();
    let is_file = !(url.contains(":memory:") || url.contains("mode=memory") || path.as_os_str().is_empty());
    ensure!(is_file, "the SQLite URL must name a file: every move is kept on disk");
    let open = async {
        ensure!(role == Role::Server || path.exists(), "there is no such file");
        check_none_was_rescued(&path)?;
        let lock = matches!(role, Role::Server | Role::SoleReader).then(|| take_lock_file(&path)).transpose()?;
        let pools = open_pools(options, role).await?;
        Ok(Store::new(pools, Some(SqliteFiles::identify(&path, lock)?)))
    };
    open.await.with_context(|| format!("can't open the database {}", path.display()))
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
    let reading = options.clone().read_only(true);
    let writing = options
        .journal_mode(SqliteJournalMode::Wal)
        .pragma("journal_size_limit", (64 << 20).to_string())
        .pragma("wal_autocheckpoint", AUTO_CHECKPOINT_PAGES.to_string())
        .pragma("cache_size", (-WRITER_CACHE_KIB).to_string())
        // Or a statement that changes many pages would open and write a temporary file.
        .pragma("temp_store", "memory");

    let writer = open_pool(1, &writing.clone().create_if_missing(true)).await?;
    writer.set_connect_options(writing.clone());
    if role != Role::Backup {
        MIGRATIONS.run(&writer).await.map_err(migration_failure)?;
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
