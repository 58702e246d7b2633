//! Starting and stopping a server.
//!
//! ```
//! use melonpit::{
//!     client::Client,
//!     server::{Options, Server},
//! };
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let folder = tempfile::tempdir()?;
//! let options = Options::new()
//!     .listen(([127, 0, 0, 1], 0))
//!     .base_path("/games")
//!     .database(folder.path().join("games.db"))
//!     .tables(folder.path())
//!     .no_table_builds(true);
//! let server = Server::start(options.build()?).await?;
//!
//! let client = Client::new(&format!("http://{}/games", server.address()))?;
//! assert_eq!(client.create_guest(Some("Ana")).await?.player.name, "Ana");
//! server.stop().await;
//! # Ok(()) }
//! ```

mod config;
mod options;
mod ports;

use std::{fmt, net::SocketAddr, sync::Arc, time::Duration};

use anyhow::anyhow;
use tokio::time::{Instant, timeout_at};
use tokio_util::{
    sync::CancellationToken,
    task::{AbortOnDropHandle, TaskTracker},
};

use self::ports::BoundPorts;
pub use self::{
    config::{Config, StartError},
    options::{ChatMode, Options, Organisers},
};
use crate::{
    api::{App, AppState},
    config::{Flags, Site},
    services::{
        analysis::Analyses,
        backups::Backups,
        bots::Bots,
        certificates::Certificates,
        chat::Chat,
        class_lists::ClassLists,
        classes::Classes,
        departures::Departures,
        embedding::Embedding,
        feed::Feed,
        fixtures::Fixtures,
        health::Health,
        history::History,
        kgp::Agents,
        limits::Limits,
        lobby::Lobby,
        overview::Overview,
        players::Players,
        practice::Practice,
        push::Push,
        reports::Reports,
        retention::Retention,
        rooms::{RoomCharges, Rooms},
        settings::Settings,
        table_builds::TableBuilds,
        takedowns::Takedowns,
        tournaments::Tournaments,
    },
    store::{CertificateId, Journal, Role, Store},
    support::{
        background::{BackgroundTasks, TaskFailure},
        bus::Bus,
        heavy_reads::HeavyReads,
        metrics::Metrics,
        open_files::OpenFiles,
    },
};

/// How long connections get to finish, and how long stopping takes at most.
const DRAIN_WAIT: Duration = Duration::from_secs(5);
const STOP_WAIT: Duration = Duration::from_secs(8);
/// On a busy machine, the first connections to Postgres can take longer than a request may wait.
const SETUP_LINK_TRIES: u32 = 3;
const PRUNE_EVERY: Duration = Duration::from_secs(3600);

/// Why a server stopped by itself, in one line: a task that it can't do without has died, or its SQLite file is gone.
#[derive(Debug, thiserror::Error)]
#[error("the server has stopped, because {0}")]
pub struct RunError(TaskFailure);

/// A running server. Dropping it closes its port; [`Server::stop`] is the orderly way.
///
/// If one of its background tasks dies, or its SQLite file is deleted, it logs why and stops by itself.
/// [`Server::run_until`] reports that.
pub struct Server {
    address: SocketAddr,
    players: Arc<Players>,
    site: Site,
    /// Where the database is, if no server had run on it before.
    pub(crate) new_database: Option<String>,
    stop_request: CancellationToken,
    supervisor: AbortOnDropHandle<Result<(), RunError>>,
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("address", &self.address).finish_non_exhaustive()
    }
}

impl Server {
    /// Opens and migrates the database, and only then the port.
    pub async fn start(config: Config) -> Result<Server, StartError> {
        Server::try_start(config.0).await.map_err(StartError)
    }

    async fn try_start(mut flags: Flags) -> anyhow::Result<Server> {
        let ports = BoundPorts::bind(&mut flags)?;
        let (address, site) = (ports.address, flags.site.clone());

        let backend = Backend::open(&flags).await?;
        let mut tasks = BackgroundTasks::default();
        let table_builds = TableBuilds::start(&flags.tables.dir, flags.table_builds, &backend.metrics, &mut tasks);
        let app = build_app(flags, &backend, table_builds).await?;

        app.history.start_classifying(&mut tasks).await;
        ports.open(&app, &mut tasks)?;
        if let Some(certificates) = &app.certificates {
            tasks.spawn("certificates", certificates.clone().keep_renewing());
        }
        backend.spawn_tasks(&mut tasks);
        app.rooms.spawn_tasks(&mut tasks);
        let changes = &app.players.changes;
        changes.subscribe("settings", app.settings.clone(), &mut tasks);
        changes.subscribe("players in rooms", Arc::new(app.rooms.clone()), &mut tasks);
        changes.subscribe("players in chat", app.chat.clone(), &mut tasks);
        changes.subscribe("players in inboxes", app.lobby.clone(), &mut tasks);
        changes.subscribe("players in tournaments", app.tournaments.clone(), &mut tasks);
        app.backups.spawn_tasks(&mut tasks);
        app.departures.spawn_tasks(&mut tasks);
        Retention { store: backend.store.clone(), settings: app.settings.clone(), departures: app.departures.clone() }
            .spawn_tasks(&mut tasks);
        app.players.spawn_tasks(backend.journal.clone(), &mut tasks);
        app.lobby.spawn_tasks(&mut tasks);
        app.fixtures.spawn_tasks(&mut tasks);
        app.feed.spawn_tasks(&mut tasks);
        app.chat.spawn_tasks(&mut tasks);
        app.overview.spawn_tasks(&mut tasks);
        app.push.spawn_tasks(app.connections.clone(), &mut tasks);
        app.tournaments.spawn_tasks(&mut tasks);
        app.classes.spawn_tasks(&mut tasks);
        app.kgp.spawn_tasks(&mut tasks);

        let new_database = backend.is_new.then(|| backend.store.place());
        let players = app.players.clone();
        let stop_request = CancellationToken::new();
        let supervisor = tokio::spawn(supervise(tasks, app, backend, stop_request.clone()));
        Ok(Server {
            address,
            site,
            players,
            new_database,
            stop_request,
            supervisor: AbortOnDropHandle::new(supervisor),
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub(crate) fn site(&self) -> &Site {
        &self.site
    }

    /// None if there is an administrator. A failure is only logged, since games need no link.
    pub(crate) async fn new_setup_secret(&self) -> Option<String> {
        for _ in 0..SETUP_LINK_TRIES {
            match self.players.new_setup_secret().await {
                Ok(secret) => return secret,
                Err(error) => tracing::warn!(%error, "can't make the set-up link"),
            }
        }
        None
    }

    /// Closes the port, finishes the commands in hand, and tells every socket to come back. Takes 8 s at most.
    pub async fn stop(self) {
        self.run_until(async {}).await.ok();
    }

    /// Serves until `signal` resolves, and then stops as [`Server::stop`] does. An error means that the server had to
    /// stop sooner, and should be started again.
    pub async fn run_until(mut self, signal: impl Future<Output = ()>) -> Result<(), RunError> {
        let stopped = tokio::select! {
            stopped = &mut self.supervisor => stopped,
            () = signal => {
                self.stop_request.cancel();
                self.supervisor.await
            }
        };
        match stopped {
            Ok(outcome) => outcome,
            Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
            // The runtime that it ran on has shut down, and taken it along.
            Err(_) => Ok(()),
        }
    }
}

/// What the services stand on.
struct Backend {
    store: Store,
    journal: Arc<Journal>,
    bus: Bus,
    metrics: Metrics,
    is_new: bool,
}

impl Backend {
    async fn open(flags: &Flags) -> anyhow::Result<Backend> {
        let store = Store::open(&flags.database.url(), Role::Server).await?;
        let is_new = store.is_new().await;
        store.fill_in_skeletons().await.map_err(|error| anyhow!("can't write to the database: {error}"))?;
        let metrics = Metrics::new(store.damage_log().reads.clone());
        let bus = Bus::connect(flags.nats.as_deref(), store.is_shared()).await?;
        let journal = Journal::start(&store, metrics.clone()).await;
        let journal = journal.map_err(|error| anyhow!("can't write to the database: {error}"))?;
        Ok(Backend { store, journal: Arc::new(journal), bus, metrics, is_new })
    }

    fn spawn_tasks(&self, tasks: &mut BackgroundTasks) {
        // These two have tasks of their own, which must go on while connections drain. Here they are only watched.
        tasks.spawn("journal", self.journal.stopped());
        tasks.spawn("bus", self.bus.clone().stopped());
        tasks.spawn("pruning", keep_pruning(self.store.clone()));
        if !self.store.is_shared() {
            tasks.spawn("checkpoints", self.store.clone().keep_checkpointing());
            tasks.spawn_check("database files", self.store.clone().wait_for_lost_file());
        }
    }

    async fn close(&self, deadline: Instant) {
        if timeout_at(deadline, self.journal.close()).await.is_err() {
            tracing::warn!("stopping with commits unfinished; nobody was shown them");
        }
        // This has no deadline, because what it saves exists nowhere else.
        self.store.rescue_if_lost().await;
        timeout_at(deadline, self.store.close()).await.ok();
    }
}

async fn build_app(
    flags: Flags,
    Backend { store, journal, bus, metrics, .. }: &Backend,
    table_builds: Arc<TableBuilds>,
) -> anyhow::Result<App> {
    let limits = Arc::new(Limits::new(flags.limits));
    let settings = Settings::load(store.clone(), flags.settings).await?;
    let timeouts = flags.timeouts.into();
    let rooms = Rooms::new(store.clone(), journal.clone(), bus.clone(), timeouts, limits.clone(), metrics.clone());
    let players = Arc::new(Players::new(store.clone(), limits.clone(), settings.clone()));
    let lobby = Arc::new(Lobby::new(store.clone(), rooms.clone(), players.clone(), limits.clone(), bus.clone()));
    let tournaments = Arc::new(Tournaments::new(
        store.clone(),
        rooms.clone(),
        limits.clone(),
        settings.clone(),
        HeavyReads::start()?,
    ));
    let classes =
        Arc::new(Classes::new(store.clone(), rooms.clone(), players.clone(), tournaments.clone(), limits.clone()));
    let departures =
        Arc::new(Departures::new(store.clone(), players.clone(), tournaments.clone(), classes.clone(), rooms.clone()));
    let push = Push::start(store.clone(), rooms.clone(), limits.clone(), metrics.clone(), &flags.site).await?;
    let heavy_reads = HeavyReads::start()?;
    let certificates = match flags.ports.domain.clone() {
        Some(domain) => {
            let id = CertificateId { domain, directory: flags.acme_directory.to_string() };
            Some(Arc::new(Certificates::load(store.clone(), metrics.clone(), id).await?))
        }
        None => None,
    };
    let bots = Box::new(Bots::start(table_builds.clone(), &limits)?);
    rooms.set_observers(vec![lobby.observer(), bots, tournaments.observer(), Box::new(RoomCharges)]);
    let chat = Arc::new(Chat::new(store.clone(), rooms.clone(), bus.clone(), limits.clone(), settings.clone()));
    let takedowns = Arc::new(Takedowns::new(store.clone(), rooms.clone(), players.clone(), tournaments.clone()));
    let history = History::new(store.clone(), heavy_reads.clone(), settings.clone());
    Ok(Arc::new(AppState {
        reports: Reports::new(
            store.clone(),
            rooms.clone(),
            players.clone(),
            chat.clone(),
            tournaments.clone(),
            takedowns.clone(),
            limits.clone(),
        ),
        takedowns,
        chat,
        push: Arc::new(push),
        embedding: Embedding::new(store.clone(), rooms.clone(), history.clone(), settings.clone(), heavy_reads.clone()),
        history,
        feed: Feed::new(store.clone(), heavy_reads.clone(), settings.clone()),
        fixtures: Arc::new(Fixtures {
            store: store.clone(),
            rooms: rooms.clone(),
            players: players.clone(),
            limits: limits.clone(),
            heavy_reads: heavy_reads.clone(),
        }),
        overview: Overview::new(store.clone(), heavy_reads, bus.clone(), metrics.incidents.clone()),
        backups: Backups::new(store.clone(), flags.backups, metrics.backups.clone()),
        class_lists: ClassLists::start()?,
        analyses: Analyses::start(settings.clone(), store.clone(), table_builds, metrics)?,
        kgp: Agents::new(
            store.clone(),
            rooms.clone(),
            players.clone(),
            limits.clone(),
            settings.clone(),
            departures.clone(),
            flags.kgp,
        ),
        departures,
        practice: Practice::new(store.clone(), limits.clone()),
        health: Health::new(rooms.clone(), bus.clone(), metrics.clone()),
        certificates,
        rooms,
        players,
        lobby,
        tournaments,
        classes,
        limits,
        metrics: metrics.clone(),
        site: flags.site,
        settings,
        heartbeat: Duration::from_millis(flags.heartbeat as u64),
        stopping: CancellationToken::new(),
        connections: TaskTracker::new(),
        open_files: OpenFiles::count(),
    }))
}

/// Waits for a request to stop, or for a background task to die, and then stops the server in order.
async fn supervise(
    mut tasks: BackgroundTasks,
    app: App,
    backend: Backend,
    stop_request: CancellationToken,
) -> Result<(), RunError> {
    let failure = stop_request.run_until_cancelled(tasks.first_failure()).await;
    if let Some(failure) = &failure {
        tracing::error!("stopping, because {failure}");
    }
    let began = Instant::now();
    tasks.shutdown().await;
    app.stopping.cancel();
    app.connections.close();
    timeout_at(began + DRAIN_WAIT, app.connections.wait()).await.ok();
    backend.close(began + STOP_WAIT).await;
    failure.map_or(Ok(()), |failure| Err(RunError(failure)))
}

async fn keep_pruning(store: Store) {
    loop {
        store.prune().await;
        tokio::time::sleep(PRUNE_EVERY).await;
    }
}
