//! What the host's monitoring asks: whether the server can take moves, and its metrics.

use super::rooms::Rooms;
use crate::{
    support::{bus::Bus, metrics::Metrics},
    wire::Problem,
};

pub(crate) struct Health {
    rooms: Rooms,
    bus: Bus,
    metrics: Metrics,
}

impl Health {
    pub(crate) fn new(rooms: Rooms, bus: Bus, metrics: Metrics) -> Health {
        Health { rooms, bus, metrics }
    }

    /// Ready means that a commit has just worked.
    pub(crate) async fn check_ready(&self) -> Result<(), Problem> {
        self.rooms.check_database_is_up().await
    }

    /// In the OpenMetrics text format.
    pub(crate) fn metrics(&self) -> String {
        self.rooms.update_metrics();
        self.metrics.bus_connected.set(self.bus.is_connected().into());
        self.metrics.tasks.set(tokio::runtime::Handle::current().metrics().num_alive_tasks() as i64);
        self.metrics.encode()
    }
}
