//! The players who may have a push subscription, so that anyone else's move needs no look at the database.
//!
//! On a shared database this is a lease. A node trusts its list only for [`LEASE`] after it began to read it, and a first
//! subscription is confirmed only that long after its commit. So no node can miss one that has been confirmed.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::RwLock;
use uuid::Uuid;

const LEASE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(in crate::store) struct Subscribed(RwLock<List>);

#[derive(Default)]
struct List {
    /// When this node learnt of each. Nobody leaves the list, since one too many costs only a lookup.
    players: HashMap<Uuid, Instant>,
    read_at: Option<Instant>,
}

impl Subscribed {
    pub(in crate::store) fn may_hold(&self, player: Uuid, is_shared: bool) -> bool {
        let list = self.0.read();
        let is_complete = list.read_at.is_some_and(|at| !is_shared || at.elapsed() < LEASE);
        !is_complete || list.players.contains_key(&player)
    }

    /// Takes in a read that began at `read_at`.
    pub(in crate::store) fn add_read(&self, players: impl Iterator<Item = Uuid>, read_at: Instant) {
        let now = Instant::now();
        let mut list = self.0.write();
        for player in players {
            list.players.entry(player).or_insert(now);
        }
        list.read_at = Some(read_at);
    }

    /// Adds a player whose subscription is committed. Gives the time by which no node trusts a list without them.
    pub(in crate::store) fn add(&self, player: Uuid) -> Instant {
        *self.0.write().players.entry(player).or_insert_with(Instant::now) + LEASE
    }
}
