//! What every part of the rooms' service shares, and the observers through which other features follow rooms.

use std::{
    ops::Deref,
    sync::{Arc, OnceLock},
    time::Duration,
};

use futures_util::FutureExt;
use uuid::Uuid;

use super::{
    cache::{CachedRoom, RoomCache, RoomQueue},
    overload::Overload,
    subscribers::Subscribers,
};
use crate::{
    domain::room::{Moment, Outages, Room, RoomTimeouts},
    services::limits::Limits,
    store::{Journal, Store, database_is_down},
    support::{bus::Bus, crowd_thread::CrowdThread, metrics::Metrics, time::Millis},
    wire::Problem,
};

/// The longest that a command waits for its room and the database. After that it is `unavailable`.
const COMMAND_WAIT: Duration = Duration::from_secs(4);
/// The rooms that a background task works on at once. Loading more would take the players' database connections.
pub(super) const BACKGROUND_CONCURRENCY: usize = 64;
/// The bus topic on which a node names each room and `seq` that it has committed.
pub(super) const HEADS_TOPIC: &str = "heads";

/// A feature that follows what happens in rooms.
pub(crate) trait Observer: Send + Sync {
    /// Called with the room's lock held, so it must not block.
    fn on_change(&self, rooms: &Rooms, room: &Room, change: RoomChange);
}

#[derive(Clone, Copy)]
pub(crate) enum RoomChange {
    /// This node has opened the room.
    Opened,
    /// This node has committed an event.
    Committed,
    /// Another node had committed an event.
    CaughtUp,
    /// The room's `wake_at` has come.
    Woken,
    /// The database had lost the room's last events, and this node has gone back to what is stored.
    Rewound,
}

#[derive(Clone)]
pub(crate) struct Rooms(Arc<Shared>);

pub(crate) struct Shared {
    /// On the connections that are kept for games under way.
    pub(super) store: Store,
    /// For opening rooms, which must not take those.
    pub(super) general_store: Store,
    pub(super) journal: Arc<Journal>,
    pub(super) bus: Bus,
    /// Tells this process's hints from those of other nodes.
    pub(super) node: u64,
    pub(super) timeouts: RoomTimeouts,
    pub(super) limits: Arc<Limits>,
    pub(super) metrics: Metrics,
    pub(super) crowd_thread: CrowdThread,
    pub(super) overload: Overload,
    pub(super) cache: RoomCache,
    /// Rooms that need their lock taken again: a commit is still in flight, or a seat that is here is still held.
    pub(super) unsettled: RoomQueue,
    /// Rooms whose presence has changed, and has not been sent yet.
    pub(super) unsent_presence: RoomQueue,
    observers: OnceLock<Vec<Box<dyn Observer>>>,
}

impl Deref for Rooms {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

/// Not an `async fn`, which would hold the command twice.
pub(super) fn with_timeout<T>(
    command: impl Future<Output = Result<T, Problem>>,
) -> impl Future<Output = Result<T, Problem>> {
    tokio::time::timeout(COMMAND_WAIT, command).map(|outcome| outcome.unwrap_or_else(|_| Err(database_is_down())))
}

impl Rooms {
    pub(crate) fn new(
        store: Store,
        journal: Arc<Journal>,
        bus: Bus,
        timeouts: RoomTimeouts,
        limits: Arc<Limits>,
        metrics: Metrics,
    ) -> Rooms {
        let timeouts = RoomTimeouts { upgraded_at: journal.upgraded_at, ..timeouts };
        Rooms(Arc::new(Shared {
            store: store.for_play(),
            general_store: store,
            journal,
            bus,
            node: rand::random(),
            timeouts,
            limits,
            metrics,
            crowd_thread: CrowdThread::named("spectators"),
            overload: Overload::default(),
            cache: RoomCache::default(),
            unsettled: RoomQueue::default(),
            unsent_presence: RoomQueue::default(),
            observers: OnceLock::new(),
        }))
    }

    /// Call it once, before any room is used.
    pub(crate) fn set_observers(&self, observers: Vec<Box<dyn Observer>>) {
        assert!(self.observers.set(observers).is_ok(), "observers are set once");
    }

    pub(crate) fn now(&self) -> Millis {
        self.store.now()
    }

    /// Whether no other node has been seen lately, so that polls for their work may be slow.
    pub(crate) fn is_alone(&self) -> bool {
        self.journal.is_alone()
    }

    /// Refuses unless a commit has just worked.
    pub(crate) async fn check_database_is_up(&self) -> Result<(), Problem> {
        self.journal.outages_until(self.now()).await.map(drop)
    }

    /// Sets the gauges that are read on demand.
    pub(crate) fn update_metrics(&self) {
        self.metrics.rooms_in_memory.set(self.cache.len() as i64);
        self.metrics.commands_waiting.set(self.overload.commands_waiting() as i64);
    }

    /// The room's entry in the cache, which is added, not yet loaded, if there is none.
    pub(super) fn cached(&self, id: Uuid) -> Arc<CachedRoom> {
        self.cache.get_or_add(id, || self.now())
    }

    /// Changes a room's subscribers, and queues the room if its presence must now be sent.
    pub(super) fn with_subscribers<T>(&self, room: &Arc<CachedRoom>, change: impl FnOnce(&mut Subscribers) -> T) -> T {
        let mut subscribers = room.subscribers.lock();
        let value = change(&mut subscribers);
        subscribers.recount(|| self.now());
        if !subscribers.is_queued && self.has_presence_to_send(&subscribers) {
            subscribers.is_queued = true;
            self.unsent_presence.push(room.clone());
        }
        value
    }

    fn has_presence_to_send(&self, Subscribers { presence, .. }: &Subscribers) -> bool {
        presence.has_update_for_sockets() || (self.bus.exists() && presence.has_update_for_nodes())
    }

    pub(super) fn last_outage_end(&self) -> Option<Millis> {
        self.journal.outages().last_end()
    }

    pub(super) fn moment<'a>(&'a self, now: Millis, outages: &'a Outages) -> Moment<'a> {
        Moment { now, outages, timeouts: &self.timeouts }
    }

    pub(super) fn notify(&self, room: &Room, change: RoomChange) {
        for observer in self.observers.get().into_iter().flatten() {
            observer.on_change(self, room, change);
        }
    }
}
