//! `melonpit serve`.

use std::{
    io::{IsTerminal, Write},
    net::{IpAddr, SocketAddr},
};

use tracing_subscriber::EnvFilter;

use super::setup_link;
use crate::{
    config::{Flags, listen_address},
    server::{Config, Server},
    support::open_files::{ENOUGH_FILES, open_file_limit},
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    flags: Flags,
    /// In a container: the host's port, or address and port, that leads to --listen. Printed links name it
    #[arg(long, env = "MELONPIT_PUBLISHED_AT", value_name = "ADDRESS", value_parser = listen_address, help_heading = "On the web")]
    published_at: Option<SocketAddr>,
    /// What to log: error, warn, info or debug, or a filter such as melonpit=debug
    #[arg(long, env = "MELONPIT_LOG", default_value = "info", value_name = "LEVEL", help_heading = "Logs")]
    log: String,
    /// How to write each line of the log, on standard error
    #[arg(long, env = "MELONPIT_LOG_FORMAT", default_value = "text", ignore_case = true, help_heading = "Logs")]
    log_format: LogFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

pub(super) async fn run(args: Args) -> anyhow::Result<()> {
    start_logging(&args.log, args.log_format)?;
    let stop = stop_signal()?;
    let server = Server::start(Config(args.flags)).await?;
    let address = server.address();
    let site = server.site().clone();
    let base = &site.base_path;
    let scheme = if site.has_domain() { "https" } else { "http" };
    let mut lines = format!("Melonpit is listening on {scheme}://{address}{base}\n");
    let url = setup_link::site_url(&site, args.published_at.unwrap_or(address));
    if site.public_url().is_some() {
        lines += &format!("Players open {url}\n");
    } else if args.published_at.is_some() {
        lines += &format!("On this machine, open {url}\n");
    } else if address.ip().is_unspecified() {
        for ip in network_addresses(address.is_ipv6()) {
            lines += &format!("On your network, open http://{}{base}\n", SocketAddr::new(ip, address.port()));
        }
    }
    if let Some(place) = &server.new_database {
        lines += &format!("Made a new database: {place}\n");
    }
    lines += &setup_link::lines(&server, &url).await;
    std::io::stdout().write_all(lines.as_bytes()).ok();
    warn_of_few_files();

    let stop = async {
        stop.await;
        tracing::info!("stopping");
    };
    Ok(server.run_until(stop).await?)
}

fn start_logging(filter: &str, format: LogFormat) -> anyhow::Result<()> {
    // At their most detailed, libraries log whole frames, and with them tokens. NATS's logs every attempt to connect.
    let libraries = "tungstenite=warn,tokio_tungstenite=warn,sqlx=error,async_nats=off";
    let filter = EnvFilter::try_new(format!("{filter},{libraries}"));
    let filter = filter.map_err(|error| anyhow::anyhow!("bad --log: {error}"))?;
    let logs =
        tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).log_internal_errors(false);
    match format {
        // The console of Windows 10 would print the colours' codes.
        LogFormat::Text => logs.with_ansi(cfg!(unix) && std::io::stderr().is_terminal()).init(),
        LogFormat::Json => logs.json().flatten_event(true).init(),
    }
    Ok(())
}

fn network_addresses(with_ipv6: bool) -> impl Iterator<Item = IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let reachable = interfaces.filter(|interface| !interface.is_loopback() && !interface.is_link_local());
    reachable.map(|interface| interface.ip()).filter(move |ip| with_ipv6 || ip.is_ipv4())
}

fn warn_of_few_files() {
    if let Some(files @ ..ENOUGH_FILES) = open_file_limit() {
        tracing::warn!(
            "the open-file limit allows fewer than {files} sockets; raise it with `ulimit -n` or LimitNOFILE"
        );
    }
}

/// Listens from this call on, not from the first await.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Closing the console's window is how most people stop a program there.
#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
    let mut interrupt = ctrl_c()?;
    let mut interrupt_by_break = ctrl_break()?;
    let mut close = ctrl_close()?;
    let mut shutdown = ctrl_shutdown()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = interrupt_by_break.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}
