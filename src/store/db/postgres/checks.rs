//! What Postgres must be like, and no connection can set. Checked once, before anything is written.

use anyhow::{Context, bail, ensure};
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, Row, postgres::PgConnectOptions};

use crate::store::db::error::{one_line, with_timeout};

/// On a busy pooler, one round could look like two sessions by chance.
const POOLER_ROUNDS: usize = 8;

/// Refuses a pooler in transaction or statement mode. Two real sessions each keep a server process of their own. A
/// pooler hands out either the process that was freed last, which the two then share, or the next one in turn.
pub(super) async fn check_session_is_kept(first: &mut PgConnection, options: &PgConnectOptions) -> anyhow::Result<()> {
    let first_process = process_id(first).await?;
    let connect = async {
        let mut second = with_timeout(options.connect()).await.map_err(one_line)?;
        let process = process_id(&mut second).await?;
        anyhow::Ok((second, process))
    };
    let (mut second, second_process) = connect.await.context("a second connection failed")?;
    let mut is_kept = first_process != second_process;
    for _ in 0..POOLER_ROUNDS {
        is_kept &= process_id(&mut second).await? == second_process;
        is_kept &= process_id(first).await? == first_process;
    }
    second.close().await.map_err(one_line)?;
    ensure!(
        is_kept,
        "it is behind a pooler in transaction or statement mode, which would lose each connection's timeouts, locks and \
         prepared statements: set PgBouncer's pool_mode to session, or connect directly"
    );
    Ok(())
}

async fn process_id(connection: &mut PgConnection) -> anyhow::Result<i32> {
    // Not a prepared statement, which would itself need a session.
    let row = with_timeout(connection.fetch_one(sqlx::raw_sql("SELECT pg_backend_pid()"))).await.map_err(one_line)?;
    Ok(row.try_get(0)?)
}

pub(super) async fn check_database(connection: &mut PgConnection) -> anyhow::Result<()> {
    let query = "SELECT current_setting('server_encoding') AS encoding, pg_is_in_recovery() AS is_standby, \
                 current_setting('transaction_read_only')::boolean AS is_read_only, \
                 current_setting('fsync')::boolean AS has_fsync, \
                 (SELECT nspname::text FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace \
                  WHERE pg_class.oid = to_regclass('outages') AND nspname <> current_schema()) AS later_schema";
    let found = with_timeout(connection.fetch_one(sqlx::raw_sql(query))).await.map_err(one_line)?;

    let encoding: &str = found.try_get("encoding")?;
    // SQL_ASCII converts nothing, so it keeps UTF-8 as it is.
    ensure!(
        matches!(encoding, "UTF8" | "SQL_ASCII"),
        "its encoding is {encoding}, which can't hold every name: make a database with \
         `createdb --encoding UTF8 --locale C --template template0`, and move any games there with pg_dump"
    );
    ensure!(!found.try_get::<bool, _>("is_standby")?, "it is a read-only standby: give the primary's address");
    ensure!(!found.try_get::<bool, _>("is_read_only")?, "it is read-only: turn off default_transaction_read_only");
    // Migrating would make empty tables in the first schema, which would hide all the games.
    if let Some(schema) = found.try_get::<Option<&str>, _>("later_schema")? {
        bail!(
            "Melonpit's tables are in the schema {schema}, which is not first in the search_path: put it first, or \
             leave it out to start afresh"
        );
    }
    if !found.try_get::<bool, _>("has_fsync")? {
        tracing::warn!("Postgres runs with fsync off, so a power cut can lose confirmed moves or ruin the database");
    }
    Ok(())
}
