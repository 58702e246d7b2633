//! Copying Postgres into a SQLite file.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use futures_util::TryStreamExt;
use sqlx::{
    ConnectOptions, SqlitePool,
    migrate::MigrateError,
    postgres::PgConnectOptions,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::draft::Draft;
use crate::store::db::{
    catalogue::{Table, shared_tables},
    error::{StoreError, migration_failure, one_line, with_timeout},
    migrations::SQLITE_MIGRATIONS,
    postgres::place_of,
    row::Row,
    sql::sql,
    tx::Tx,
};

const BATCH_ROWS: u64 = 1024;

/// What the drafts of this database are named after.
pub(super) fn draft_stem(options: &PgConnectOptions) -> PathBuf {
    std::env::temp_dir().join(format!("melonpit-{:08x}", crc32fast::hash(place_of(options).as_bytes())))
}

/// Copies all that the transaction sees, in the format that Postgres has.
pub(super) async fn copy_into(postgres: &mut Tx, draft: &Draft) -> anyhow::Result<()> {
    // A draft that is cut short is thrown away, so it needs no journal.
    let options = SqliteConnectOptions::new()
        .filename(draft.path())
        .journal_mode(SqliteJournalMode::Off)
        .synchronous(SqliteSynchronous::Off)
        .pragma("temp_store", "memory")
        .disable_statement_logging();
    let file = SqlitePoolOptions::new().max_connections(1).connect_with(options).await.map_err(one_line)?;
    let copied = copy_tables(postgres, &file, draft).await;
    file.close().await;
    copied
}

async fn copy_tables(postgres: &mut Tx, file: &SqlitePool, draft: &Draft) -> anyhow::Result<()> {
    let latest = postgres.fetch(sql("SELECT max(version) AS version FROM _sqlx_migrations")).await.map_err(one_line)?;
    let format: i64 = latest[0].get("version")?;
    ensure!(SQLITE_MIGRATIONS.version_exists(format), migration_failure(MigrateError::VersionMissing(format)));
    SQLITE_MIGRATIONS.run_to(format, file).await.map_err(one_line).with_context(|| draft.cant_write())?;

    let mut sqlite = Tx::Sqlite(file.begin().await.map_err(one_line)?);
    for table in shared_tables(&mut sqlite, postgres).await? {
        let copied = copy_table(&table, postgres, &mut sqlite).await.map_err(one_line);
        copied.with_context(|| format!("can't copy {} to {}", table.name, draft.place().display()))?;
    }
    sqlite.commit().await.map_err(one_line).with_context(|| draft.cant_write())
}

async fn copy_table(table: &Table, postgres: &mut Tx, sqlite: &mut Tx) -> Result<(), StoreError> {
    let Tx::Postgres(postgres) = postgres else { unreachable!("the source is Postgres") };
    // The migrations put a few rows of their own there.
    sqlite.execute(table.statement("DELETE FROM")).await?;
    let mut stored = table.select_all().for_postgres().fetch(&mut **postgres);
    let mut batch = Vec::new();
    let mut rows = 0_u64;
    while let Some(row) = with_timeout(stored.try_next()).await? {
        batch.extend(table.values_of(&Row::Postgres(row))?);
        rows += 1;
        if rows.is_multiple_of(BATCH_ROWS) {
            sqlite.execute_bulk(table.insert(std::mem::take(&mut batch))).await?;
        }
    }
    sqlite.execute_bulk(table.insert(batch)).await.map(drop)
}
