//! The Kalah Game Protocol. An agent's [`session`] plays for it in ordinary rooms, so its games are stored and can be
//! watched like any other.

mod admission;
mod channel;
mod contestant;
mod free_play;
mod games;
mod ladder;
mod line;
mod liveness;
mod matchmaker;
mod presence;
mod profile;
mod seat;
mod session;
mod verify;

use std::{collections::HashSet, sync::Arc, time::Duration};

pub(crate) use channel::{Transport, refusal};
use parking_lot::Mutex;
pub(crate) use session::Arrival;
use uuid::Uuid;

use crate::{
    config::KgpOptions,
    services::{departures::Departures, limits::Limits, players::Players, rooms::Rooms, settings::Settings},
    store::Store,
    support::background::BackgroundTasks,
};

#[derive(Clone)]
pub(crate) struct Agents {
    store: Store,
    rooms: Rooms,
    players: Arc<Players>,
    limits: Arc<Limits>,
    settings: Arc<Settings>,
    departures: Arc<Departures>,
    options: KgpOptions,
    /// Those on this node that want games.
    connections: Arc<Mutex<HashSet<Uuid>>>,
}

impl Agents {
    /// `options` has the address that is really listened on.
    pub(crate) fn new(
        store: Store,
        rooms: Rooms,
        players: Arc<Players>,
        limits: Arc<Limits>,
        settings: Arc<Settings>,
        departures: Arc<Departures>,
        options: KgpOptions,
    ) -> Agents {
        Agents { store, rooms, players, limits, settings, departures, options, connections: Arc::default() }
    }

    pub(crate) fn spawn_tasks(&self, tasks: &mut BackgroundTasks) {
        tasks.spawn("agent ladder", self.clone().keep_rating());
        tasks.spawn("agent pairing", self.clone().keep_pairing());
        tasks.spawn("agent connections", self.clone().keep_renewing_connections());
    }

    fn move_time(&self) -> Duration {
        Duration::from_millis(self.options.kgp_move_time as u64)
    }
}
