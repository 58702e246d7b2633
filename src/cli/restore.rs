//! `melonpit restore`.

use std::{collections::BTreeSet, path::PathBuf};

use anyhow::anyhow;
use serde_json::json;

use crate::{
    config::DatabaseOptions,
    domain::staff::Actor,
    services::history::{Fault, check_everything},
    store::{Restore, Store, StoreError},
    wire::AuditAction,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The backup. It is left as it is
    file: PathBuf,
    #[command(flatten)]
    database: DatabaseOptions,
}

pub(super) async fn run(Args { file, database }: Args) -> anyhow::Result<()> {
    let restore = Restore::prepare(&file, &database.url()).await?;
    let cant_restore = |error: StoreError| anyhow!("can't restore {}: {error}", file.display());
    let mut damaged = BTreeSet::new();
    let report = |fault: Fault| {
        eprintln!("{}", fault.text);
        damaged.insert(fault.room);
    };
    let rooms = check_everything(&restore.copy, report).await.map_err(cant_restore)?.rooms;
    let served_at = restore.last_served_at().await;
    audit(&restore.copy, &file.file_name().unwrap_or_default().to_string_lossy()).await.map_err(cant_restore)?;

    let restored = restore.finish().await?;
    let as_of = served_at.map(|date| format!(", as it was at {date:.0}")).unwrap_or_default();
    println!("Restored {} into {}{as_of}.", file.display(), restored.place);
    match damaged.len() {
        0 => println!("Rooms replayed: {rooms}. All agree."),
        count => println!("Rooms replayed: {rooms}. Damaged: {count}. `melonpit check --repair` mends them."),
    }
    if let Some(replaced) = restored.replaced {
        println!("What it replaced is kept as {}", replaced.display());
    }
    Ok(())
}

async fn audit(copy: &Store, name: &str) -> Result<(), StoreError> {
    let mut tx = copy.begin().await?;
    tx.audit(Actor::COMMAND_LINE, AuditAction::RestoreBackup, None, json!({"name": name}), copy.now()).await?;
    tx.commit().await
}
