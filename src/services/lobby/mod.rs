//! Finding a game: the open games, quick pairing, challenges, and the stream that tells each player of theirs.
//!
//! The database holds all of it, and every node runs the same loops over it, so no node is in charge.

mod challenges;
mod invitations;
mod listeners;
mod matchmaker;
mod open_games;
mod pairing;
mod stream;

use std::time::Duration;

pub(crate) use listeners::Listeners;
pub(crate) use stream::{EventStream, Pending};
use tokio::sync::{Notify, watch};
use tokio_tungstenite::tungstenite::Utf8Bytes;

use crate::{
    services::rooms::Rooms,
    store::Store,
    support::time::{Millis, SECOND},
};

/// How often each loop looks for what time, or another node, has done.
const TICK: Duration = Duration::from_millis(500);
/// Longer than a change takes from its timestamp to its commit.
const OVERLAP: Millis = 5 * SECOND;

pub(crate) struct Lobby {
    store: Store,
    rooms: Rooms,
    listeners: Listeners,
    /// A seek is new, so pairing need not wait for its tick.
    has_new_seek: Notify,
    /// The last `lobby` frame. None while nobody watches, since it isn't kept fresh then.
    frame: watch::Sender<Option<Utf8Bytes>>,
    has_new_watcher: Notify,
}

impl Lobby {
    /// `listeners` must be among the rooms' observers.
    pub(crate) fn new(store: Store, rooms: Rooms, listeners: Listeners) -> Lobby {
        let (has_new_seek, frame, has_new_watcher) = Default::default();
        Lobby { store, rooms, listeners, has_new_seek, frame, has_new_watcher }
    }

    /// Runs until it is dropped.
    pub(crate) async fn run(&self) {
        tokio::join!(self.keep_pairing(), self.keep_showing(), self.listeners.keep_up(&self.store));
    }
}

/// Waits for the next tick, or a reason to act sooner. The short rest lets a rush of reasons share one round.
async fn next_round(reason: &Notify) {
    tokio::time::sleep(TICK / 20).await;
    tokio::time::timeout(TICK, reason.notified()).await.ok();
}
