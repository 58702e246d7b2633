//! The host's commands. All are safe beside a running server.

use std::{
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::{
    config::{DEFAULT_LISTEN, DatabaseOptions, listen_address},
    services::history::History,
    store::{Role, Store},
};

const HEALTH_WAIT: Duration = Duration::from_secs(4);

#[derive(clap::Args)]
pub(super) struct Stored {
    #[command(flatten)]
    database: DatabaseOptions,
}

pub(super) async fn export(args: Stored) -> anyhow::Result<()> {
    let history = History::new(Store::open(&args.database.url(), Role::Command).await?);
    let mut skipped = 0;
    let skip = |error| {
        eprintln!("{error}");
        skipped += 1;
    };
    history.export_everything(std::io::stdout(), skip).await?;
    ensure!(skipped == 0, "{skipped} rooms were left out");
    Ok(())
}

pub(super) async fn check(args: Stored) -> anyhow::Result<()> {
    let history = History::new(Store::open(&args.database.url(), Role::Command).await?);
    let mut faults = 0;
    let report = |fault| {
        println!("{fault}");
        faults += 1;
    };
    let rooms = history.check_everything(report).await.map_err(|error| anyhow::anyhow!("{error}"))?;
    ensure!(faults == 0, "faults: {faults}, in {rooms} rooms");
    println!("Rooms replayed: {rooms}. All agree.");
    Ok(())
}

#[derive(clap::Args)]
pub(super) struct Backup {
    /// The file to write. To restore, stop the server and give it this file
    file: PathBuf,
    #[command(flatten)]
    database: DatabaseOptions,
}

pub(super) async fn backup(args: Backup) -> anyhow::Result<()> {
    Store::open(&args.database.url(), Role::Command).await?.back_up(&args.file).await?;
    println!("Wrote {}", args.file.display());
    Ok(())
}

#[derive(clap::Args)]
pub(super) struct Health {
    /// The address that the server listens on
    #[arg(long, env = "MELONPIT_LISTEN", default_value = DEFAULT_LISTEN, value_name = "ADDRESS", value_parser = listen_address)]
    listen: SocketAddr,
}

pub(super) async fn health(Health { listen: mut address }: Health) -> anyhow::Result<()> {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    // By hand, so that it needs no certificates and heeds no proxy variable.
    let ask = async {
        let mut stream = tokio::net::TcpStream::connect(address).await?;
        let mut answer = String::new();
        stream.write_all(b"GET /readyz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").await?;
        stream.take(4096).read_to_string(&mut answer).await.map(|_| answer)
    };
    let answer = tokio::time::timeout(HEALTH_WAIT, ask).await.unwrap_or_else(|late| Err(late.into()));
    let answer = answer.with_context(|| format!("no answer from {address}"))?;
    ensure!(answer.starts_with("HTTP/1.1 200"), "not ready: {}", answer.lines().last().unwrap_or_default());
    Ok(())
}
