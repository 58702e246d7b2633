//! Starting and stopping a server.
//!
//! ```no_run
//! use melonpit::server::{Config, Server};
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let server = Server::start(Config::from_flags(["--listen", "127.0.0.1:0"])?).await?;
//! println!("listening on {}", server.address());
//! server.stop().await;
//! # Ok(()) }
//! ```

use std::{ffi::OsString, net::SocketAddr, sync::Arc, time::Duration};

use anyhow::{Context, anyhow};
use clap::Parser;
use tokio::{
    net::{TcpListener, TcpSocket},
    task::JoinSet,
    time::{Instant, timeout_at},
};

use crate::{
    analysis::Analyses,
    api::{self, App, LimitOptions, Limits, Services, Site},
    arbiter::Arbiter,
    bots::{Bots, TableOptions},
    bus::BusOptions,
    chat::Chat,
    history::History,
    kgp::{Agents, KgpOptions},
    live::Rooms,
    lobby::{Listeners, Lobby},
    metrics::Metrics,
    players::Players,
    policy::Policy,
    room::Patience,
    store::{Database, Journal, Role, Store},
    time::{Millis, parse_length},
};

/// How long connections get to finish, and how long stopping takes at most.
const DRAIN_WAIT: Duration = Duration::from_secs(5);
const STOP_WAIT: Duration = Duration::from_secs(8);
/// Room for everyone to come back at once after a restart. The kernel may cap it.
const BACKLOG: u32 = 16_384;
const SEND_BUFFER: u32 = 128 << 10;
const PRUNE_EVERY: Duration = Duration::from_secs(3600);

/// How to serve: the flags and variables of `melonpit serve`.
#[derive(Clone, Parser)]
#[command(name = "melonpit", about = None, long_about = None)]
pub struct Config {
    /// The address to listen on. 0.0.0.0:8080 lets other machines in
    #[arg(long, env = "MELONPIT_LISTEN", default_value = DEFAULT_LISTEN, value_name = "ADDRESS", value_parser = listen_address)]
    listen: SocketAddr,
    #[command(flatten)]
    database: Database,
    #[command(flatten)]
    tables: TableOptions,
    #[command(flatten)]
    bus: BusOptions,
    /// List every finished match, not only public and rated ones
    #[arg(long, env = "MELONPIT_LIST_ALL_MATCHES", value_parser = clap::builder::FalseyValueParser::new())]
    list_all_matches: bool,
    /// How often a quiet socket is pinged. Keep it under any proxy's idle timeout
    #[arg(long, env = "MELONPIT_HEARTBEAT", default_value = "15s", value_name = "TIME", value_parser = parse_length)]
    heartbeat: Millis,
    #[command(flatten)]
    pub(crate) site: Site,
    #[command(flatten)]
    policy: Policy,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    patience: Patience,
    #[command(flatten)]
    kgp: KgpOptions,
}

pub(crate) const DEFAULT_LISTEN: &str = "127.0.0.1:8080";

/// Takes a host's name too, and a port alone for this machine only.
pub(crate) fn listen_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim();
    let text = text.parse::<u16>().map_or_else(|_| text.to_owned(), |port| format!("127.0.0.1:{port}"));
    let found = std::net::ToSocketAddrs::to_socket_addrs(&text).into_iter().flatten().min_by_key(SocketAddr::is_ipv6);
    found.ok_or_else(|| format!("write an address and a port, such as {DEFAULT_LISTEN}"))
}

/// Why a server can't start, in one line.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct StartError(anyhow::Error);

impl Config {
    /// Reads flags as the command line would, and `MELONPIT_*` variables for those left out.
    pub fn from_flags(flags: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Config, StartError> {
        let arguments = ["melonpit".into()].into_iter().chain(flags.into_iter().map(Into::into));
        Config::try_parse_from(arguments).map_err(|error| StartError(error.into()))
    }
}

/// A running server. Dropping it closes its port; [`Server::stop`] is the orderly way.
pub struct Server {
    address: SocketAddr,
    app: App,
    /// The loops that run until they are dropped.
    background: JoinSet<()>,
}

impl Server {
    /// Opens and migrates the database, and only then the port.
    pub async fn start(config: Config) -> Result<Server, StartError> {
        Server::try_start(config).await.map_err(StartError)
    }

    async fn try_start(config: Config) -> anyhow::Result<Server> {
        // Binding alone takes no connections, and finds a port in use before any database is touched.
        let socket = bind(config.listen)?;
        let (mut kgp, kgp_socket) = (config.kgp, config.kgp.kgp_listen.map(bind).transpose()?);
        kgp.kgp_listen = kgp_socket.as_ref().map(TcpSocket::local_addr).transpose()?;
        let (store, metrics) = (config.database.open(Role::Server).await?, Metrics::new());
        let bus = config.bus.connect(store.is_shared()).await?;
        let journal = Journal::start(&store, metrics.clone()).await;
        let journal = journal.map_err(|error| anyhow!("can't write to the database: {error}"))?;
        let rooms = Rooms::new(store.clone(), journal, bus.clone(), config.patience, metrics.clone());
        let listeners = Listeners::new(bus.clone());
        let tables = config.tables.open_for_serving();
        let arbiter = Arbiter::new(store.clone(), rooms.clone());
        rooms.set_observers(vec![Box::new(listeners.clone()), Box::new(Bots::start(&tables)?), arbiter.observer()]);
        let app = Arc::new(Services {
            lobby: Lobby::new(store.clone(), rooms.clone(), listeners),
            chat: Chat::new(store.clone(), rooms.clone(), bus.clone(), config.policy.chat),
            policy: config.policy,
            bus,
            arbiter,
            agents: Agents::new(store.clone(), rooms.clone(), kgp),
            rooms,
            players: Players::new(store.clone()),
            history: History::new(store.clone()),
            analyses: Analyses::start(config.policy, store.clone(), &tables)?,
            limits: Limits::new(config.limits),
            site: config.site,
            lists_all_matches: config.list_all_matches,
            heartbeat: Duration::from_millis(config.heartbeat as u64),
            stopping: Default::default(),
            tasks: Default::default(),
            metrics,
            store,
        });

        let listener = listen(socket)?;
        let (address, mut background) = (listener.local_addr()?, JoinSet::new());
        background.spawn(api::accept_connections(app.clone(), listener));
        background.spawn(app.rooms.clone().sweep());
        background.spawn(app.arbiter.clone().sweep());
        background.spawn(app.agents.clone().keep_ladder());
        if let Some(socket) = kgp_socket {
            tracing::info!("agents connect to {}", socket.local_addr()?);
            background.spawn(api::accept_agents(app.clone(), listen(socket)?));
        }
        background.spawn(keep_pruning(app.store.clone()));
        background.spawn({
            let app = app.clone();
            async move { tokio::join!(app.players.follow_changes(), app.lobby.run(), app.chat.relay()).0 }
        });
        Ok(Server { address, app, background })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Closes the port, finishes the commands in hand, and tells every socket to come back. Takes 8 s at most.
    pub async fn stop(mut self) {
        let (app, began) = (self.app.clone(), Instant::now());
        self.background.shutdown().await;
        app.stopping.cancel();
        app.tasks.close();
        timeout_at(began + DRAIN_WAIT, app.tasks.wait()).await.ok();
        let closed = timeout_at(began + STOP_WAIT, async {
            app.rooms.journal().close().await;
            app.store.close().await;
        });
        if closed.await.is_err() {
            tracing::warn!("stopping with commits unfinished; nobody was shown them");
        }
    }
}

fn cant_listen(address: SocketAddr) -> String {
    format!("can't listen on {address} (choose another address or port)")
}

pub(crate) fn bind(address: SocketAddr) -> anyhow::Result<TcpSocket> {
    let bound = || -> std::io::Result<TcpSocket> {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        #[cfg(unix)]
        socket.set_reuseaddr(true)?;
        // Connections inherit this: one whose other end takes no data for so long is closed, even in mid-answer.
        #[cfg(target_os = "linux")]
        socket2::SockRef::from(&socket).set_tcp_user_timeout(Some(Duration::from_secs(60)))?;
        // Left alone, the kernel would hold megabytes for each socket that stops reading.
        socket.set_send_buffer_size(SEND_BUFFER)?;
        socket.bind(address)?;
        Ok(socket)
    };
    bound().with_context(|| cant_listen(address))
}

pub(crate) fn listen(socket: TcpSocket) -> anyhow::Result<TcpListener> {
    let address = socket.local_addr()?;
    socket.listen(BACKLOG).with_context(|| cant_listen(address))
}

async fn keep_pruning(store: Store) {
    loop {
        if let Err(error) = store.prune().await {
            tracing::warn!(%error, "can't delete expired keys and codes");
        }
        tokio::time::sleep(PRUNE_EVERY).await;
    }
}
