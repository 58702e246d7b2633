//! Replacing all that a Postgres database holds, in one transaction.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, ensure};

use super::{draft::Draft, from_postgres, sqlite_file::verify};
use crate::{
    store::db::{clock::MAX_HEARTBEAT_GAP, error::one_line, handle::Store, sql::sql, tx::Tx},
    support::{
        files::rename_durably,
        time::{Millis, system_now},
    },
};

const SERVER_IS_RUNNING: &str = "a server is using it: stop every node first";

/// Returns the backup of what it held, unless it was unused.
pub(super) async fn replace(target: &Store, copy: &Store) -> anyhow::Result<Option<PathBuf>> {
    let mut tx = target.begin().await.map_err(one_line)?;
    tx.execute(sql("SET LOCAL idle_in_transaction_session_timeout = 0")).await?;
    tx.execute(sql("SET LOCAL statement_timeout = 0")).await?;
    let lock = sql("SELECT pg_try_advisory_xact_lock(hashtext('melonpit servers')) AS is_alone");
    ensure!(tx.fetch(lock).await?[0].get::<bool>("is_alone")?, SERVER_IS_RUNNING);
    // Every server and command begins by reading this table, so none can start now.
    let locked = tx.execute(sql("LOCK TABLE heartbeat")).await.map_err(one_line);
    locked.context("another program is using it, perhaps for a backup")?;

    let usage = "SELECT EXISTS (SELECT 1 FROM heartbeat WHERE at IS NOT NULL) \
                 OR EXISTS (SELECT 1 FROM players WHERE kind <> 'builtin') AS is_used";
    let is_used = tx.fetch(sql(usage)).await.map_err(one_line)?[0].get("is_used")?;
    let kept = match is_used {
        true => Some(keep(&mut tx).await.context("can't keep a copy of what it holds")?),
        false => None,
    };
    copy.copy_tables(&mut tx, |_| ()).await?;
    tx.commit().await.map_err(one_line)?;
    Ok(kept)
}

/// A server of format 1 takes no lock, so only its heartbeat shows it. This reads any format, and changes nothing.
pub(super) async fn check_no_heartbeat(target: &Store) -> anyhow::Result<()> {
    let first_row = async |query| anyhow::Ok(target.fetch(sql(query)).await.map_err(one_line)?.pop());
    if first_row("SELECT 1 WHERE to_regclass('heartbeat') IS NOT NULL").await?.is_none() {
        return Ok(());
    }
    let last_heartbeat = async || {
        let row = first_row("SELECT at FROM heartbeat WHERE at IS NOT NULL").await?;
        anyhow::Ok(row.map(|row| row.get::<Millis>("at")).transpose()?)
    };
    let Some(before) = last_heartbeat().await? else { return Ok(()) };
    tokio::time::sleep(Duration::from_millis(MAX_HEARTBEAT_GAP as u64)).await;
    ensure!(last_heartbeat().await? == Some(before), SERVER_IS_RUNNING);
    Ok(())
}

/// Writes a backup to the current folder.
async fn keep(tx: &mut Tx) -> anyhow::Result<PathBuf> {
    let stem = std::path::absolute("melonpit")?;
    let draft = Draft::beside(&stem).await?;
    from_postgres::copy_into(tx, &draft).await?;
    verify(&draft).await?;
    let kept = stem.with_added_extension(format!("replaced-{}.db", system_now()));
    rename_durably(&draft.path(), &kept).with_context(|| draft.cant_write())?;
    Ok(kept)
}
