//! What each connection sets, whatever the defaults of the server, the database and the role. These are statements,
//! because PgBouncer refuses or drops settings that come as start-up parameters.

use sqlx::{AssertSqlSafe, Executor, PgConnection, Row};

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Migration,
    Requests,
    /// The journal, and the reads that a game waits for.
    Games,
    Backup,
}

/// The statements here rely on seeing what was committed while they waited for a lock.
const ISOLATION: &str = "SET default_transaction_isolation = 'read committed'";
/// Every value but `off` waits for the disk. It is set even if it stays, so that a reload of the server's configuration
/// can't turn it off.
const DURABILITY: &str =
    "SELECT set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)";
/// Without the first two, one stalled node would block the rest.
const TIMEOUTS: &str =
    "SET lock_timeout = '3s'; SET idle_in_transaction_session_timeout = '2s'; SET statement_timeout = '10s'";
/// A node waits for another's migration however long that takes.
const NO_TIMEOUTS: &str = "SET lock_timeout = 0; SET statement_timeout = 0";
/// A backup reads whole tables, and may wait for another node's backup.
const BACKUP_TIMEOUTS: &str =
    "SET lock_timeout = '1h'; SET idle_in_transaction_session_timeout = '10min'; SET statement_timeout = 0";
/// A plan that was cached while a table was small must not scan it once it is large.
const NO_SCANS: &str = "SET enable_seqscan = off";
/// These statements go by their keys, and planning one takes longer than running it.
const PLAN_ONCE: &str = "SET plan_cache_mode = force_generic_plan";
/// No statement runs long enough to repay compiling. Yet a subquery for each row of a page, or a scan that [`NO_SCANS`]
/// can't avoid, has an estimated cost that would set it off.
const NO_JIT: &str = "SET jit = off";
const IS_STANDBY: &str = "SELECT pg_is_in_recovery()";

/// Refuses a standby, which the address may lead to during a failover: it takes no writes, and its reads may be stale.
pub(super) async fn configure(connection: &mut PgConnection, purpose: Purpose) -> sqlx::Result<()> {
    let for_purpose: &[&str] = match purpose {
        Purpose::Migration => &[NO_TIMEOUTS],
        Purpose::Requests => &[TIMEOUTS, NO_JIT],
        Purpose::Games => &[TIMEOUTS, NO_JIT, NO_SCANS, PLAN_ONCE],
        Purpose::Backup => &[BACKUP_TIMEOUTS, NO_JIT],
    };
    let statements = [&[IS_STANDBY, ISOLATION, DURABILITY], for_purpose].concat().join("; ");
    let rows = connection.fetch_all(sqlx::raw_sql(AssertSqlSafe(statements))).await?;
    if rows.first().ok_or(sqlx::Error::RowNotFound)?.try_get(0)? {
        return Err(sqlx::Error::Configuration("the address leads to a read-only standby".into()));
    }
    Ok(())
}
