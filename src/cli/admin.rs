//! The host's commands. All are safe beside a running server.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::{
    config::{DatabaseOptions, Ports},
    services::history::{Fault, UnknownEvents, check_everything, export_everything, repair_everything},
    store::{Role, Store},
};

const HEALTH_WAIT: Duration = Duration::from_secs(4);

#[derive(clap::Args)]
pub(super) struct Stored {
    #[command(flatten)]
    database: DatabaseOptions,
}

pub(super) async fn export(args: Stored) -> anyhow::Result<()> {
    let store = Store::open(&args.database.url(), Role::Command).await?;
    export_everything(&store, std::io::stdout(), |error| eprintln!("{error}")).await
}

#[derive(clap::Args)]
pub(super) struct Check {
    #[command(flatten)]
    database: DatabaseOptions,
    /// Keep the sound start of each damaged room, set its other events aside, and mend the indexes
    #[arg(long)]
    repair: bool,
    /// Repair even a room whose event may be one that a newer Melonpit wrote
    #[arg(long, requires = "repair")]
    set_aside_unknown: bool,
}

pub(super) async fn check(args: Check) -> anyhow::Result<()> {
    let store = Store::open(&args.database.url(), Role::Command).await?;
    let one_line = |error| anyhow::anyhow!("{error}");
    if args.repair {
        let unknown = if args.set_aside_unknown { UnknownEvents::SetAside } else { UnknownEvents::Keep };
        repair_everything(&store, unknown, |line| println!("{line}")).await.map_err(one_line)?;
    }
    let mut faults = 0;
    let report = |fault: Fault| {
        println!("{}", fault.text);
        faults += 1;
    };
    let checked = check_everything(&store, report).await.map_err(one_line)?;
    for name in &checked.with_damaged_pages {
        println!("a page of {name} is damaged");
        faults += 1;
    }
    ensure!(faults == 0, "faults: {faults}, in {} rooms", checked.rooms);
    println!("Rooms replayed: {}. All agree.", checked.rooms);
    Ok(())
}

#[derive(clap::Args)]
pub(super) struct Backup {
    /// The file to write, which `melonpit restore` takes
    file: PathBuf,
    #[command(flatten)]
    database: DatabaseOptions,
}

pub(super) async fn backup(args: Backup) -> anyhow::Result<()> {
    Store::open(&args.database.url(), Role::Backup).await?.back_up(&args.file).await?;
    println!("Wrote {}", args.file.display());
    Ok(())
}

#[derive(clap::Args)]
pub(super) struct Health {
    #[command(flatten)]
    ports: Ports,
}

pub(super) async fn health(Health { ports }: Health) -> anyhow::Result<()> {
    // With a domain, the plain port answers even before there is a certificate.
    let address = ports.redirect_listen().unwrap_or_else(|| ports.listen());
    let port = address.port();
    let addresses: Vec<SocketAddr> = match address.ip() {
        ip if !ip.is_unspecified() => vec![address],
        IpAddr::V4(_) => vec![(Ipv4Addr::LOCALHOST, port).into()],
        // A container often has IPv6 sockets, and no IPv6 address.
        IpAddr::V6(_) => vec![(Ipv6Addr::LOCALHOST, port).into(), (Ipv4Addr::LOCALHOST, port).into()],
    };
    // By hand, so that it needs no certificates and heeds no proxy variable.
    let ask = async {
        let mut stream = tokio::net::TcpStream::connect(&addresses[..]).await?;
        let mut answer = String::new();
        stream.write_all(b"GET /readyz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").await?;
        stream.take(4096).read_to_string(&mut answer).await.map(|_| answer)
    };
    let answer = tokio::time::timeout(HEALTH_WAIT, ask).await.unwrap_or_else(|late| Err(late.into()));
    let answer = answer.with_context(|| format!("no answer from {address}"))?;
    ensure!(answer.starts_with("HTTP/1.1 200"), "not ready: {}", answer.lines().last().unwrap_or_default());
    Ok(())
}
