//! What an administrator sees first: what is wrong, who is playing, and how much has been played.

mod daily_counts;
mod playing;
mod warnings;

use std::sync::Arc;

use crate::{
    store::Store,
    support::{background::BackgroundTasks, bus::Bus, heavy_reads::HeavyReads, incidents::Incidents},
    wire::{DatabaseKind, Problem, ServerStatus},
};

pub(crate) struct Overview {
    store: Store,
    heavy_reads: Arc<HeavyReads>,
    bus: Bus,
    incidents: Arc<Incidents>,
    /// Tells this process's stored warnings from those of other nodes.
    node: i64,
}

impl Overview {
    pub(crate) fn new(
        store: Store,
        heavy_reads: Arc<HeavyReads>,
        bus: Bus,
        incidents: Arc<Incidents>,
    ) -> Arc<Overview> {
        Arc::new(Overview { store, heavy_reads, bus, incidents, node: rand::random() })
    }

    pub(crate) fn spawn_tasks(self: &Arc<Self>, tasks: &mut BackgroundTasks) {
        if self.store.is_shared() {
            tasks.spawn("warnings", self.clone().keep_sharing_warnings());
        }
    }

    pub(crate) async fn status(&self) -> Result<ServerStatus, Problem> {
        let database_bytes = self.store.database_bytes().await?;
        let free_bytes = self.store.free_bytes().await;
        Ok(ServerStatus {
            version: env!("CARGO_PKG_VERSION"),
            now: self.store.calendar().timestamp(self.store.now()),
            database: if self.store.is_shared() { DatabaseKind::Postgres } else { DatabaseKind::Sqlite },
            database_bytes,
            free_bytes,
            warnings: self.warnings(database_bytes, free_bytes).await?,
        })
    }
}
