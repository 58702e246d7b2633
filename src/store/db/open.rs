//! Connecting and migrating. Each way to fail ends in one line that a host can act on.

use std::{
    fs::{File, TryLockError},
    path::Path,
    str::FromStr,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, anyhow, bail, ensure};
use sqlx::{
    ConnectOptions, Connection,
    migrate::{MigrateError, Migrator},
    postgres::{PgConnectOptions, PgPoolOptions},
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::{checkpoint::AUTO_CHECKPOINT_PAGES, error::with_timeout, handle::Store, pools::Pools};

static SQLITE_MIGRATIONS: Migrator = sqlx::migrate!("migrations/sqlite");
static POSTGRES_MIGRATIONS: Migrator = sqlx::migrate!("migrations/postgres");

const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(4);
const SQLITE_READERS: u32 = 4;
const WRITER_CACHE_KIB: i32 = 8 << 10;
const POSTGRES_CONNECTIONS: u32 = 8;
const JOURNAL_CONNECTIONS: u32 = 3;
/// A connection is tested only after this long idle. Testing each time would double the round trips of a busy node.
const PING_AFTER_IDLE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Creates the database if need be. A SQLite file has only one.
    Server,
    /// A command that needs a SQLite file to exist, and no server to be using it.
    SoleReader,
    /// A command that may run beside the server, on a database that exists.
    Command,
}

impl Store {
    pub(crate) async fn open(url: &str, role: Role) -> anyhow::Result<Store> {
        let (scheme, rest) = url.split_once(':').unwrap_or_default();
        match scheme.to_ascii_lowercase().as_str() {
            "sqlite" => open_sqlite(&format!("sqlite:{rest}"), role).await,
            "postgres" | "postgresql" => open_postgres(url).await,
            // The URL may hold a password, so it is never repeated.
            _ => bail!("the database URL must start with sqlite:// or postgres://"),
        }
    }
}

async fn open_sqlite(url: &str, role: Role) -> anyhow::Result<Store> {
    let options = SqliteConnectOptions::from_str(url).map_err(|error| anyhow!("bad SQLite URL: {error}"))?;
    let path = options.get_filename().to_owned();
    let is_file = !(url.contains(":memory:") || url.contains("mode=memory") || path.as_os_str().is_empty());
    ensure!(is_file, "the SQLite URL must name a file: every move is kept on disk");
    let open = async {
        ensure!(role == Role::Server || path.exists(), "there is no such file");
        let lock = (role != Role::Command).then(|| take_lock_file(&path)).transpose()?;
        let options = options
            .synchronous(SqliteSynchronous::Full)
            .busy_timeout(Duration::from_secs(2))
            .statement_cache_capacity(256)
            .disable_statement_logging();
        let writing = options
            .clone()
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .pragma("journal_size_limit", (64 << 20).to_string())
            .pragma("wal_autocheckpoint", AUTO_CHECKPOINT_PAGES.to_string())
            .pragma("cache_size", (-WRITER_CACHE_KIB).to_string())
            // Or a statement that changes many pages would open and write a temporary file.
            .pragma("temp_store", "memory");
        let pool = || SqlitePoolOptions::new().acquire_timeout(ACQUIRE_TIMEOUT).test_before_acquire(false);
        let single = || pool().max_connections(1).idle_timeout(None).max_lifetime(None);
        let writer = single().connect_with(writing.clone()).await.map_err(one_line)?;
        SQLITE_MIGRATIONS.run(&writer).await.map_err(migration_failure)?;
        let readers = pool().max_connections(SQLITE_READERS).connect_lazy_with(options.read_only(true));
        let checkpointer = single().connect_lazy_with(writing);
        Ok(Store::new(Pools::Sqlite { readers, writer, checkpointer, write_lock: Some(Arc::default()) }, lock))
    };
    open.await.with_context(|| format!("can't open the database {}", path.display()))
}

/// Locks a file beside the database. SQLite's own locks come and go with each transaction, and closing a
/// second handle on its file would drop them.
fn take_lock_file(database: &Path) -> anyhow::Result<File> {
    let database = database.canonicalize().unwrap_or_else(|_| database.to_owned());
    ensure!(!database.is_dir(), "it is a folder");
    let lock = File::options().create(true).append(true).open(database.with_added_extension("lock"))?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => {
            bail!("another server is using it: stop that one first, since only Postgres can be shared")
        }
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

async fn open_postgres(url: &str) -> anyhow::Result<Store> {
    let options = PgConnectOptions::from_str(url).map_err(|error| anyhow!("bad Postgres URL: {error}"))?;
    let options = options.application_name("melonpit").disable_statement_logging();
    let place = format!("{}:{}/{}", options.get_host(), options.get_port(), options.get_database().unwrap_or_default());
    let migrate = async {
        // Its own connection, which waits for another node's migration however long that takes.
        let mut connection = with_timeout(options.connect()).await.map_err(one_line)?;
        POSTGRES_MIGRATIONS.run(&mut connection).await.map_err(migration_failure)?;
        connection.close().await.map_err(one_line)
    };
    migrate.await.with_context(|| format!("can't open the Postgres database at {place}"))?;

    // Without the first two, one stalled node would block the rest.
    let options = options.options([
        ("lock_timeout", "3s"),
        ("idle_in_transaction_session_timeout", "2s"),
        ("statement_timeout", "10s"),
    ]);
    let pool = |size: u32| {
        let pool =
            PgPoolOptions::new().max_connections(size).acquire_timeout(ACQUIRE_TIMEOUT).test_before_acquire(false);
        pool.before_acquire(|connection, usage| {
            Box::pin(async move { Ok(usage.idle_for < PING_AFTER_IDLE || connection.ping().await.is_ok()) })
        })
        .connect_lazy_with(options.clone())
    };
    let pools = Pools::Postgres { general: pool(POSTGRES_CONNECTIONS), journal: pool(JOURNAL_CONNECTIONS) };
    let store = Store::new(pools, None);
    store.sync_clock_with_postgres().await.map_err(one_line)?;
    Ok(store)
}

/// sqlx's errors repeat their sources, which a chain of causes would print twice. Those from Postgres end with a line
/// number in its own source.
fn one_line(error: impl std::fmt::Display) -> anyhow::Error {
    let text = error.to_string();
    anyhow!("{}", text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause))
}

fn migration_failure(error: MigrateError) -> anyhow::Error {
    match error {
        MigrateError::VersionMissing(version) => {
            anyhow!("it was written by a newer version of Melonpit (format {version}); upgrade this program")
        }
        MigrateError::VersionMismatch(_) => anyhow!("it belongs to another program, or to an unreleased build"),
        other => one_line(other),
    }
}
