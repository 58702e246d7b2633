//! The rooms in memory, which are only a cache of the log.
//!
//! A room has no task of its own. Whoever has a command holds the room's lock while it is judged, appended and shown
//! ([`held`]), so an idle room costs nothing but its state. What time does is left to the [`sweeper`].

mod catch_up;
mod connection;
mod locked_room;
mod overload;
mod presence;
mod presence_updates;
mod spectators;
mod subscribers;
mod sweeper;

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
    time::Duration,
};

pub(crate) use connection::Visit;
use parking_lot::Mutex;
pub(crate) use subscribers::{FrameSink, encode};
use uuid::Uuid;

use self::{
    locked_room::{Held, Loaded},
    overload::Strain,
    spectators::Gallery,
    subscribers::Audience,
};
use crate::{
    domain::room::{Event, Moment, Outages, Room, RoomSettings, RoomTimeouts},
    rules::{Outcome, Seat},
    store::{Append, IdempotencyClaim, Journal, Store, Tx, database_is_down},
    support::{bus::Bus, id::new_sortable_id, metrics::Metrics, time::Millis},
    wire::{Code, Command, OpenedRoom, Player, Problem, State},
};

/// The longest that a command waits for its room and the database. After that it is `unavailable`.
const COMMAND_WAIT: Duration = Duration::from_secs(4);

/// A feature that follows what happens in rooms.
pub(crate) trait Observer: Send + Sync {
    /// Called with the room's lock held, so it must not block. `news` is what has just happened.
    fn notice(&self, rooms: &Rooms, room: &Room, news: News);
}

#[derive(Clone, Copy)]
pub(crate) enum News {
    /// This node has opened the room.
    Opened,
    /// This node has committed an event.
    Committed,
    /// Another node had committed an event.
    CaughtUp,
    /// The room's `wake_at` has come.
    Woken,
}

#[derive(Clone)]
pub(crate) struct Rooms(Arc<Shared>);

struct Shared {
    store: Store,
    journal: Journal,
    bus: Bus,
    /// Tells this process's hints from those of other nodes.
    node: u64,
    timeouts: RoomTimeouts,
    metrics: Metrics,
    gallery: Gallery,
    strain: Strain,
    observers: OnceLock<Vec<Box<dyn Observer>>>,
    tables: Mutex<HashMap<Uuid, Arc<Table>>>,
    /// Rooms whose holder gave up waiting for a commit.
    unsettled: Mutex<Vec<Arc<Table>>>,
    /// Rooms whose sockets have yet to hear who came or went.
    stirred: Mutex<Vec<Arc<Table>>>,
}

/// One room in memory, and the sockets around it.
struct Table {
    id: Uuid,
    /// None until it is loaded.
    loaded: tokio::sync::Mutex<Option<Box<Loaded>>>,
    audience: Mutex<Audience>,
}

async fn in_time<T>(command: impl Future<Output = Result<T, Problem>>) -> Result<T, Problem> {
    tokio::time::timeout(COMMAND_WAIT, command).await.unwrap_or_else(|_| Err(database_is_down()))
}

impl Rooms {
    pub(crate) fn new(store: Store, journal: Journal, bus: Bus, timeouts: RoomTimeouts, metrics: Metrics) -> Rooms {
        let (gallery, strain, observers, tables, unsettled, stirred) = Default::default();
        Rooms(Arc::new(Shared {
            store,
            journal,
            bus,
            node: rand::random(),
            timeouts,
            metrics,
            gallery,
            strain,
            observers,
            tables,
            unsettled,
            stirred,
        }))
    }

    /// Call it once, before any room is used.
    pub(crate) fn set_observers(&self, observers: Vec<Box<dyn Observer>>) {
        assert!(self.0.observers.set(observers).is_ok(), "observers are set once");
    }

    pub(crate) fn journal(&self) -> &Journal {
        &self.0.journal
    }

    pub(crate) fn strain(&self) -> &Strain {
        &self.0.strain
    }

    pub(crate) fn now(&self) -> Millis {
        self.0.store.now()
    }

    pub(crate) fn count_in_memory(&self) -> usize {
        self.0.tables.lock().len()
    }

    /// A room that is stored nowhere yet.
    pub(crate) fn draft(&self, settings: RoomSettings) -> Result<Room, Problem> {
        let now = self.now();
        Room::open(new_sortable_id(now), settings, now).map_err(|error| Code::BadRequest.because(error))
    }

    /// Opens a room for the player in `seat`. A repeat of a request with a key gets the first one's room.
    pub(crate) async fn open(
        &self,
        settings: RoomSettings,
        seat: Seat,
        players: [Option<Player>; 2],
        claim: Option<&IdempotencyClaim>,
    ) -> Result<OpenedRoom, Problem> {
        let room = self.draft(settings)?;
        let opened = OpenedRoom { id: room.id, seat };
        in_time(async {
            let outages = self.0.journal.outages_until(room.opened_at).await?;
            let opening = Append::opening(&room, self.moment(room.opened_at, &outages)).answering(claim, &opened);
            if !self.0.journal.append(opening)?.await.map_err(|_| database_is_down())? {
                return self.0.store.earlier_answer(claim).await?.ok_or_else(database_is_down);
            }
            self.announce(&room);
            if let Ok(mut loaded) = self.table(room.id).loaded.try_lock() {
                loaded.get_or_insert_with(|| Loaded::new(room, players));
            }
            Ok(opened)
        })
        .await
    }

    /// Stores drafted rooms as part of a larger change. [`Rooms::announce`] each of them after the commit.
    pub(crate) async fn open_in(&self, tx: &mut Tx, rooms: &[Room]) -> Result<(), Problem> {
        let outages = self.0.journal.outages();
        let openings = rooms.iter().map(|room| Append::opening(room, self.moment(room.opened_at, &outages)));
        Ok(tx.append_new(&openings.collect::<Vec<_>>()).await?)
    }

    /// Tells the observers of a room that has just been stored.
    pub(crate) fn announce(&self, room: &Room) {
        self.notify(room, News::Opened);
    }

    /// The room as it stands, with any secret choice: not for showing as it is.
    pub(crate) async fn room(&self, id: Uuid) -> Result<Room, Problem> {
        in_time(async { Ok(Held::up_to_date(self, &self.table(id)).await?.room().clone()) }).await
    }

    /// The room as this player, or a spectator, sees it.
    pub(crate) async fn state(&self, id: Uuid, viewer: Option<Uuid>) -> Result<State, Problem> {
        let table = self.table(id);
        let held = in_time(Held::up_to_date(self, &table)).await?;
        Ok(held.state(viewer.and_then(|viewer| held.room().seat_of(viewer)), self.now()))
    }

    /// Carries out a command for a seat that has no socket, with all the checks that a socket's gets.
    pub(crate) async fn act(&self, id: Uuid, seat: Seat, command: &Command) -> Result<(), Problem> {
        let (table, received) = (self.table(id), self.now());
        in_time(async { Held::take(self, &table).await?.obey(seat, command, received).await.map(drop) }).await
    }

    /// Ends a game from outside, unless it is over already.
    pub(crate) async fn end(&self, id: Uuid, outcome: Outcome) -> Result<(), Problem> {
        let (table, end) = (self.table(id), |room: &Room| Ok(room.result.is_none().then_some(Event::End(outcome))));
        in_time(async { Held::take(self, &table).await?.decide(self.now(), 0, end).await.map(drop) }).await
    }

    fn table(&self, id: Uuid) -> Arc<Table> {
        let new = || Arc::new(Table { id, loaded: None.into(), audience: Audience::new(self.now()).into() });
        self.0.tables.lock().entry(id).or_insert_with(new).clone()
    }

    fn table_in_memory(&self, id: Uuid) -> Option<Arc<Table>> {
        self.0.tables.lock().get(&id).cloned()
    }

    fn tables(&self) -> Vec<Arc<Table>> {
        self.0.tables.lock().values().cloned().collect()
    }

    fn moment<'a>(&'a self, now: Millis, outages: &'a Outages) -> Moment<'a> {
        Moment { now, outages, timeouts: &self.0.timeouts }
    }

    fn notify(&self, room: &Room, news: News) {
        self.0.observers.get().into_iter().flatten().for_each(|observer| observer.notice(self, room, news));
    }
}
