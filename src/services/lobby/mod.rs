//! Finding a game: the open games, quick pairing, challenges, and the stream that tells each player of theirs.
//!
//! The database holds all of it, and every node runs the same loops over it, so no node is in charge.

mod busy_seekers;
mod challenges;
mod inbox;
mod matchmaker;
mod open_games;
mod opponents;
mod pairing;
mod polling;
mod registry;
mod stream;
mod turns;
mod watchers;

use std::sync::Arc;

pub(crate) use stream::{EventStream, PendingUpdate, needs_inbox};
use tokio::sync::Notify;
pub(crate) use watchers::Watching;

use self::{registry::StreamRegistry, watchers::Watchers};
use crate::{
    services::{
        limits::Limits,
        players::Players,
        rooms::{Observer, Rooms},
    },
    store::Store,
    support::{background::BackgroundTasks, bus::Bus},
};

pub(crate) struct Lobby {
    store: Store,
    rooms: Rooms,
    players: Arc<Players>,
    limits: Arc<Limits>,
    registry: StreamRegistry,
    /// A seek is new, so pairing need not wait for its next poll.
    has_new_seek: Notify,
    watchers: Watchers,
}

impl Lobby {
    pub(crate) fn new(store: Store, rooms: Rooms, players: Arc<Players>, limits: Arc<Limits>, bus: Bus) -> Lobby {
        Lobby {
            store,
            rooms,
            players,
            limits,
            registry: StreamRegistry::new(bus),
            has_new_seek: Notify::new(),
            watchers: Watchers::new(),
        }
    }

    pub(crate) fn observer(&self) -> Box<dyn Observer> {
        Box::new(self.registry.clone())
    }

    pub(crate) fn spawn_tasks(self: &Arc<Self>, tasks: &mut BackgroundTasks) {
        tasks.spawn("quick pairing", self.clone().keep_pairing());
        tasks.spawn("lobby list", self.clone().keep_lobby_fresh());
        self.registry.spawn_tasks(&self.store, &self.rooms, tasks);
    }
}
