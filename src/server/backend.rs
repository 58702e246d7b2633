//! What all services use: the database with its journal, the bus and the metrics.

use std::{sync::Arc, time::Duration};

use anyhow::anyhow;
use tokio::time::{Instant, timeout_at};

use crate::{
    config::Flags,
    store::{Journal, Role, Store},
    support::{background::BackgroundTasks, bus::Bus, metrics::Metrics},
};

const PRUNE_EVERY: Duration = Duration::from_secs(3600);

pub(super) struct Backend {
    pub store: Store,
    pub journal: Arc<Journal>,
    pub bus: Bus,
    pub metrics: Metrics,
    /// Whether no server had run on the database before.
    pub is_new: bool,
}

impl Backend {
    pub(super) async fn open(flags: &Flags) -> anyhow::Result<Backend> {
        let store = Store::open(&flags.database.url(), Role::Server).await?;
        let is_new = store.is_new().await;
        store.fill_in_skeletons().await.map_err(|error| anyhow!("can't write to the database: {error}"))?;
        let metrics = Metrics::new(store.damage_log().reads.clone());
        let bus = Bus::connect(flags.nats.as_deref(), store.is_shared()).await?;
        let journal = Journal::start(&store, metrics.clone()).await;
        let journal = journal.map_err(|error| anyhow!("can't write to the database: {error}"))?;
        Ok(Backend { store, journal: Arc::new(journal), bus, metrics, is_new })
    }

    pub(super) fn spawn_tasks(&self, tasks: &mut BackgroundTasks) {
        // These two have tasks of their own, which must go on while connections drain. Here they are only watched.
        tasks.spawn("journal", self.journal.stopped());
        tasks.spawn("bus", self.bus.clone().stopped());
        tasks.spawn("pruning", keep_pruning(self.store.clone()));
        if !self.store.is_shared() {
            tasks.spawn("checkpoints", self.store.clone().keep_checkpointing());
            tasks.spawn_check("database files", self.store.clone().wait_for_lost_file());
        }
    }

    pub(super) async fn close(&self, deadline: Instant) {
        if timeout_at(deadline, self.journal.close()).await.is_err() {
            tracing::warn!("stopping with commits unfinished; nobody was shown them");
        }
        // This has no deadline, because what it saves exists nowhere else.
        self.store.rescue_if_lost().await;
        timeout_at(deadline, self.store.close()).await.ok();
    }
}

async fn keep_pruning(store: Store) {
    loop {
        store.prune().await;
        tokio::time::sleep(PRUNE_EVERY).await;
    }
}
