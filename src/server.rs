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

use anyhow::anyhow;
use clap::Parser;
use tokio::{
    net::TcpSocket,
    task::JoinSet,
    time::{Instant, timeout_at},
};

use crate::{
    api::{self, App, Limits, Services},
    config::Flags,
    services::{
        analysis::Analyses,
        bots::{Bots, open_tables},
        chat::Chat,
        history::History,
        kgp::Agents,
        lobby::{Listeners, Lobby},
        players::Players,
        rooms::Rooms,
        tournaments::Tournaments,
    },
    store::{Journal, Role, Store},
    support::{
        bus::Bus,
        metrics::Metrics,
        net::{bind, listen},
    },
};

/// How long connections get to finish, and how long stopping takes at most.
const DRAIN_WAIT: Duration = Duration::from_secs(5);
const STOP_WAIT: Duration = Duration::from_secs(8);
const PRUNE_EVERY: Duration = Duration::from_secs(3600);

/// How to serve: the flags and variables of `melonpit serve`.
#[derive(Clone)]
pub struct Config(pub(crate) Flags);

/// Why a server can't start, in one line.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct StartError(anyhow::Error);

impl Config {
    /// Reads flags as the command line would, and for those left out the `MELONPIT_*` variables and `DATABASE_URL`.
    pub fn from_flags(flags: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Config, StartError> {
        let arguments = ["melonpit".into()].into_iter().chain(flags.into_iter().map(Into::into));
        Flags::try_parse_from(arguments).map(Config).map_err(|error| StartError(error.into()))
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
        Server::try_start(config.0).await.map_err(StartError)
    }

    async fn try_start(config: Flags) -> anyhow::Result<Server> {
        // Binding alone takes no connections, and finds a port in use before any database is touched.
        let socket = bind(config.listen)?;
        let (mut kgp, kgp_socket) = (config.kgp, config.kgp.kgp_listen.map(bind).transpose()?);
        kgp.kgp_listen = kgp_socket.as_ref().map(TcpSocket::local_addr).transpose()?;
        let (store, metrics) = (Store::open(&config.database.url(), Role::Server).await?, Metrics::new());
        let bus = Bus::connect(config.nats.as_deref(), store.is_shared()).await?;
        let journal = Journal::start(&store, metrics.clone()).await;
        let journal = journal.map_err(|error| anyhow!("can't write to the database: {error}"))?;
        let rooms = Rooms::new(store.clone(), journal, bus.clone(), config.timeouts.into(), metrics.clone());
        let listeners = Listeners::new(bus.clone());
        let tables = open_tables(&config.tables.dir);
        let tournaments = Tournaments::new(store.clone(), rooms.clone());
        rooms.set_observers(vec![Box::new(listeners.clone()), Box::new(Bots::start(&tables)?), tournaments.observer()]);
        let app = Arc::new(Services {
            lobby: Lobby::new(store.clone(), rooms.clone(), listeners),
            chat: Chat::new(store.clone(), rooms.clone(), bus.clone(), config.policy.chat),
            policy: config.policy,
            bus,
            tournaments,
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
        background.spawn(app.tournaments.clone().sweep());
        background.spawn(app.agents.clone().keep_ladder());
        if let Some(socket) = kgp_socket {
            tracing::info!("agents connect to {}", socket.local_addr()?);
            background.spawn(api::accept_agents(app.clone(), listen(socket)?));
        }
        background.spawn(keep_pruning(app.store.clone()));
        background.spawn(app.store.clone().keep_checkpointing());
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

async fn keep_pruning(store: Store) {
    loop {
        if let Err(error) = store.prune().await {
            tracing::warn!(%error, "can't delete expired keys and codes");
        }
        tokio::time::sleep(PRUNE_EVERY).await;
    }
}
