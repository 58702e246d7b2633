//! What the journal's heartbeats have shown of the database.

use std::sync::Arc;

use super::heartbeat::{Heartbeat, LastHeartbeat};
use crate::{
    domain::room::Outages,
    support::time::{Millis, SECOND},
};

/// The smallest change between this machine's clock and the database's that is logged.
const LOGGED_SKEW: Millis = 2 * SECOND;
/// Long enough to have caught up with all that a node did before it left.
const ALONE_AFTER: Millis = 10 * SECOND;

#[derive(Default)]
pub(super) struct Health {
    pub heartbeat_at: Millis,
    pub outages: Arc<Outages>,
    pub interruptions: u64,
    /// Since when every heartbeat has been this node's.
    alone_since: Millis,
    database_start: String,
    /// As last logged.
    skew: Millis,
}

impl Health {
    pub(super) fn last_heartbeat(&self) -> LastHeartbeat {
        LastHeartbeat { at: self.heartbeat_at, outage_end: self.outages.last_end() }
    }

    pub(super) fn is_alone(&self) -> bool {
        self.heartbeat_at - self.alone_since > ALONE_AFTER
    }

    pub(super) fn record(&mut self, heartbeat: Heartbeat) {
        self.heartbeat_at = heartbeat.at;
        if !heartbeat.follows_own {
            self.alone_since = heartbeat.at;
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_is_alone_only_long_after_the_last_heartbeat_of_another() {
        let mut health = Health::default();
        let mut is_alone_after = |seconds: Millis, follows_own| {
            let at = seconds * SECOND;
            health.record(Heartbeat {
                at,
                changed_outages: None,
                database_start: String::new(),
                skew: None,
                follows_own,
            });
            health.is_alone()
        };
        assert!(!is_alone_after(100, false));
        assert!(!is_alone_after(110, true));
        assert!(is_alone_after(111, true));
        assert!(!is_alone_after(112, false));
        assert!(!is_alone_after(113, true));
    }
}
