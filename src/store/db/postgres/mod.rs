//! Connects to Postgres, checks it, and migrates it.

mod checks;
mod session;
mod url;

use std::time::Duration;

use anyhow::Context;
use sqlx::{
    ConnectOptions, Connection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};

use self::session::Purpose;
pub(super) use self::url::connect_options;
use super::{
    error::{migration_failure, one_line, with_timeout},
    handle::Store,
    migrations::POSTGRES_MIGRATIONS,
    pools::{ACQUIRE_TIMEOUT, Pools, Reserved},
    sqlite::Role,
};

const GENERAL_CONNECTIONS: u32 = 5;
const PLAY_CONNECTIONS: u32 = 3;
const JOURNAL_CONNECTIONS: u32 = 3;
/// A connection is tested only after this long idle. Testing each time would double the round trips of a busy node.
const PING_AFTER_IDLE: Duration = Duration::from_millis(100);

pub(super) async fn open(url: &str, role: Role) -> anyhow::Result<Store> {
    let options = connect_options(url)?;
    let opened = check_and_migrate(&options, role).await;
    opened.with_context(|| format!("can't open the Postgres database at {}", place_of(&options)))?;

    let general = pool(&options, GENERAL_CONNECTIONS, Purpose::Requests);
    let reserved = Reserved {
        play: pool(&options, PLAY_CONNECTIONS, Purpose::Games),
        journal: pool(&options, JOURNAL_CONNECTIONS, Purpose::Games),
    };
    Ok(Store::new(Pools::Postgres { pool: general, reserved }, None))
}

pub(super) fn place_of(options: &PgConnectOptions) -> String {
    format!("{}:{}/{}", options.get_host(), options.get_port(), options.get_database().unwrap_or_default())
}

/// One connection, which stays the same until it is dropped, and so can hold a lock.
pub(super) fn backup_connection(options: &PgConnectOptions) -> PgPool {
    pool_options(1, Purpose::Backup).idle_timeout(None).max_lifetime(None).connect_lazy_with(options.clone())
}

async fn check_and_migrate(options: &PgConnectOptions, role: Role) -> anyhow::Result<()> {
    let mut connection = with_timeout(options.connect()).await.map_err(one_line)?;
    // This comes first: whatever is set or locked through a transaction pooler is left to its other clients.
    checks::check_session_is_kept(&mut connection, options).await?;
    checks::check_database(&mut connection).await?;
    with_timeout(session::configure(&mut connection, Purpose::Migration)).await.map_err(one_line)?;
    if role != Role::Backup {
        POSTGRES_MIGRATIONS.run(&mut connection).await.map_err(migration_failure)?;
    }
    connection.close().await.map_err(one_line)
}

fn pool(options: &PgConnectOptions, size: u32, purpose: Purpose) -> PgPool {
    pool_options(size, purpose).connect_lazy_with(options.clone())
}

fn pool_options(size: u32, purpose: Purpose) -> PgPoolOptions {
    PgPoolOptions::new()
        .max_connections(size)
        .acquire_timeout(ACQUIRE_TIMEOUT)
        .test_before_acquire(false)
        .after_connect(move |connection, _| Box::pin(session::configure(connection, purpose)))
        .before_acquire(|connection, usage| {
            Box::pin(async move { Ok(usage.idle_for < PING_AFTER_IDLE || connection.ping().await.is_ok()) })
        })
}
