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

mod app;
mod backend;
mod config;
mod options;
mod ports;

use std::{fmt, net::SocketAddr, sync::Arc, time::Duration};

use tokio::time::{Instant, timeout_at};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use self::{
    app::{build_app, spawn_tasks},
    backend::Backend,
    ports::BoundPorts,
};
pub use self::{
    config::{Config, StartError},
    options::{ChatMode, Options, Organisers},
};
use crate::{
    api::App,
    config::{Flags, Site},
    services::{players::Players, table_builds::TableBuilds},
    support::background::{BackgroundTasks, TaskFailure},
};

/// How long connections get to finish.
const DRAIN_WAIT: Duration = Duration::from_secs(5);
/// The longest that stopping takes.
const STOP_WAIT: Duration = Duration::from_secs(8);
/// On a busy machine, the first connections to Postgres can take longer than a request may wait.
const SETUP_LINK_TRIES: u32 = 3;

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
        let address = ports.address;
        let site = flags.site.clone();

        let backend = Backend::open(&flags).await?;
        let mut tasks = BackgroundTasks::default();
        let table_builds = TableBuilds::start(&flags.tables.dir, flags.table_builds, &backend.metrics, &mut tasks);
        let app = build_app(flags, &backend, table_builds).await?;

        app.history.start_classifying(&mut tasks).await;
        ports.open(&app, &mut tasks)?;
        spawn_tasks(&app, &backend, &mut tasks);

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
