//! What the journal's heartbeats have shown of the database.

use std::sync::Arc;

use super::heartbeat::{Heartbeat, LastHeartbeat};
use crate::{
    domain::room::Outages,
    support::time::{Millis, SECOND},
};

/// The smallest change between this machine's clock and the database's that is logged.
const LOGGED_SKEW: Millis = 2 * SECOND;

#[derive(Default)]
pub(super) struct Health {
    pub heartbeat_at: Millis,
    pub outages: Arc<Outages>,
    pub interruptions: u64,
    database_start: String,
    /// As last logged.
    skew: Millis,
}

impl Health {
    pub(super) fn last_heartbeat(&self) -> LastHeartbeat {
        LastHeartbeat { at: self.heartbeat_at, outage_end: self.outages.last_end() }
    }

    pub(super) fn record(&mut self, heartbeat: Heartbeat) {
        self.heartbeat_at = heartbeat.at;
        if heartbeat.changed_outages.is_some() || heartbeat.database_start != self.database_start {
            self.interruptions += 1;
        }
        self.database_start = heartbeat.database_start;
        if let Some(ahead_ms) = heartbeat.skew.filter(|skew| (skew - self.skew).abs() > LOGGED_SKEW) {
            self.skew = ahead_ms;
            tracing::warn!(ahead_ms, "this machine's clock is off, or has stepped; games go by the database's");
        }
        if let Some(outages) = heartbeat.changed_outages {
            self.outages = Arc::new(outages);
        }
    }
}
