//! The rooms in memory, and when each is evicted.

use std::{
    collections::HashMap,
    sync::{Arc, atomic::AtomicBool},
};

use parking_lot::Mutex;
use uuid::Uuid;

use super::subscribers::Subscribers;
use crate::{
    domain::room::{Entry, Room},
    store::PendingAppend,
    support::time::{Millis, SECOND},
    wire::Player,
};

/// How long an unfinished room stays in memory with nobody in it.
const KEPT_EMPTY: Millis = 10 * SECOND;
/// And a finished one, so that the push of its result is not sent to a player who saw it and left at once.
const KEPT_FINISHED: Millis = 2 * SECOND;

/// One room in memory, and the sockets in it.
pub(super) struct CachedRoom {
    pub id: Uuid,
    /// The room's lock. None until the room is loaded.
    pub loaded: tokio::sync::Mutex<Option<Box<LoadedRoom>>>,
    pub subscribers: Mutex<Subscribers>,
    /// Whether the journal gave up on its last event, as it does when the event needs a damaged page.
    pub is_unwritable: AtomicBool,
}

pub(super) struct LoadedRoom {
    pub room: Room,
    pub seated: Seated,
    pub in_flight: Option<Box<InFlight>>,
}

/// What the database last said of a room's players.
pub(super) struct Seated {
    pub players: [Option<Player>; 2],
    /// Whether they may not begin another game. It only shapes what is shown: the journal has the last word.
    pub are_barred: bool,
}

/// An event that the journal has been given, and has not yet answered for.
pub(super) struct InFlight {
    pub entry: Entry,
    /// The room once the event is stored.
    pub after: Room,
    /// The room that the event opens, if it agrees a rematch.
    pub rematch: Option<Box<Room>>,
    pub pending: PendingAppend,
}

impl LoadedRoom {
    pub(super) fn new(room: Room, seated: Seated) -> Box<LoadedRoom> {
        Box::new(LoadedRoom { room, seated, in_flight: None })
    }
}

impl CachedRoom {
    fn is_idle(&mut self, now: Millis) -> bool {
        let Some(loaded) = self.loaded.get_mut() else { return true };
        let last_used = self.subscribers.get_mut().used_at.max(loaded.room.changed_at);
        match loaded.room.result {
            Some(_) => self.subscribers.get_mut().receipts.last_answer() + KEPT_FINISHED < now,
            None => last_used + KEPT_EMPTY < now,
        }
    }
}

#[derive(Default)]
pub(super) struct RoomCache(Mutex<HashMap<Uuid, Arc<CachedRoom>>>);

impl RoomCache {
    pub(super) fn get(&self, id: Uuid) -> Option<Arc<CachedRoom>> {
        self.0.lock().get(&id).cloned()
    }

    pub(super) fn get_or_add(&self, id: Uuid, now: impl FnOnce() -> Millis) -> Arc<CachedRoom> {
        let new = || {
            Arc::new(CachedRoom {
                id,
                loaded: None.into(),
                subscribers: Subscribers::new(now()).into(),
                is_unwritable: false.into(),
            })
        };
        self.0.lock().entry(id).or_insert_with(new).clone()
    }

    pub(super) fn all(&self) -> Vec<Arc<CachedRoom>> {
        self.0.lock().values().cloned().collect()
    }

    pub(super) fn len(&self) -> usize {
        self.0.lock().len()
    }

    pub(super) fn evict_idle(&self, now: Millis) {
        let mut rooms = self.0.lock();
        // Nobody else can reach a room that only the map holds, so the map's lock is enough.
        let idle = rooms.extract_if(|_, room| Arc::get_mut(room).is_some_and(|room| room.is_idle(now)));
        let evicted: Vec<_> = idle.collect();
        let capacity = 4 * rooms.len();
        rooms.shrink_to(capacity);
        // Freeing many rooms takes a while, so it is done outside the lock.
        drop(rooms);
        drop(evicted);
    }
}

/// Rooms that wait for a background task.
#[derive(Default)]
pub(super) struct RoomQueue(Mutex<Vec<Arc<CachedRoom>>>);

impl RoomQueue {
    pub(super) fn push(&self, room: Arc<CachedRoom>) {
        self.0.lock().push(room);
    }

    pub(super) fn take_all(&self) -> Vec<Arc<CachedRoom>> {
        std::mem::take(&mut self.0.lock())
    }
}
