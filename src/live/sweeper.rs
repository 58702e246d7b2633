//! What happens to rooms with no command behind it. Every node sweeps, and the log lets each thing happen once.

use std::{mem::take, sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use tokio::time::sleep;
use uuid::Uuid;

use super::{News, Rooms, Table, held::Held, in_time};
use crate::{
    store::StoreError,
    time::{Millis, SECOND},
    wire::Problem,
};

const WAKE_EVERY: Duration = Duration::from_millis(200);
const WAKE_AT_ONCE: u32 = 512;
/// Loading rooms must leave connections for the players' own requests.
const TENDED_AT_ONCE: usize = 64;
/// A room that can't be read must not crowd out the others.
const FAILED_ROOM_SLEEPS: Millis = 60 * SECOND;
/// The topic on which a node names each room and `seq` that it has committed.
pub(super) const HEADS: &str = "heads";
const HEADS_EVERY: Duration = Duration::from_millis(500);
const EVICT_EVERY: Duration = Duration::from_secs(1);
/// How long an unfinished room stays in memory with nobody in it.
const KEPT_EMPTY: Millis = 10 * SECOND;

impl Rooms {
    /// Runs until it is dropped.
    pub(crate) async fn sweep(self) {
        tokio::join!(
            self.keep_waking(),
            self.keep_up(),
            self.keep_hearing_heads(),
            self.keep_presence(),
            self.keep_evicting(),
            self.0.strain.keep_measuring()
        );
    }

    async fn keep_waking(&self) {
        loop {
            // A failure is the journal's to report, and is tried again soon.
            if !self.wake_due_rooms().await.unwrap_or(false) {
                sleep(WAKE_EVERY).await;
            }
        }
    }

    /// True if more may be due.
    async fn wake_due_rooms(&self) -> Result<bool, StoreError> {
        let now = self.now();
        if self.0.journal.outages_until(now).await.is_err() {
            return Ok(false);
        }
        let due = self.0.store.rooms_to_wake(now, WAKE_AT_ONCE).await?;
        let is_full = due.len() == WAKE_AT_ONCE as usize;
        let woken = stream::iter(due).map(|(id, stored)| async move {
            let next = match in_time(self.wake(&self.table(id))).await {
                Ok(next) => next,
                Err(_) if self.is_unreadable(id).await => Some(now + FAILED_ROOM_SLEEPS),
                Err(_) => None,
            };
            next.map(|next| (id, stored, next))
        });
        let sleepers: Vec<_> = woken.buffer_unordered(TENDED_AT_ONCE).filter_map(std::future::ready).collect().await;
        if !sleepers.is_empty() {
            self.0.store.let_sleep(sleepers).await?;
        }
        Ok(is_full)
    }

    /// Says when the room next needs attention.
    async fn wake(&self, table: &Arc<Table>) -> Result<Option<Millis>, Problem> {
        let held = Held::up_to_date(self, table).await?;
        self.notify(held.room(), News::Woken);
        Ok(held.room().wake_at(self.moment(self.now(), &self.0.journal.outages())))
    }

    async fn is_unreadable(&self, id: Uuid) -> bool {
        matches!(self.0.store.room(id).await, Ok(None) | Err(StoreError::Unreadable { .. }))
    }

    /// Shows the sockets what they would otherwise hear of only with the next command: a commit that landed late, time
    /// given back after an outage, and other nodes' events.
    async fn keep_up(&self) {
        let mut credited = self.0.journal.outages().last_end();
        loop {
            sleep(HEADS_EVERY).await;
            if self.0.journal.outages_until(self.now()).await.is_err() {
                continue;
            }
            let mut tables = take(&mut *self.0.unsettled.lock());
            let last_outage = self.0.journal.outages().last_end();
            if std::mem::replace(&mut credited, last_outage) != last_outage {
                tables.extend(self.attended());
            } else if self.0.store.is_shared() {
                tables.extend(self.behind().await.unwrap_or_default());
            }
            let refresh = |table: Arc<Table>| async move { drop(in_time(Held::up_to_date(self, &table)).await) };
            stream::iter(tables).for_each_concurrent(TENDED_AT_ONCE, refresh).await;
        }
    }

    fn attended(&self) -> Vec<Arc<Table>> {
        let mut tables = self.tables();
        tables.retain(|table| !table.audience.lock().is_empty());
        tables
    }

    async fn behind(&self) -> Result<Vec<Arc<Table>>, StoreError> {
        let head = |table: Arc<Table>| Some((table.id, table.loaded.try_lock().ok()?.as_ref()?.room.seq));
        let heads: Vec<_> = self.attended().into_iter().filter_map(head).collect();
        let ids = if heads.is_empty() { Vec::new() } else { self.0.store.rooms_ahead_of(&heads).await? };
        Ok(ids.into_iter().map(|id| self.table(id)).collect())
    }

    /// A hint only says to look. The event itself is read from the database, so no secret choice crosses the bus, and
    /// nothing that the bus says can put a room wrong.
    async fn keep_hearing_heads(&self) {
        let in_memory = |(id, seq): (Uuid, u32)| std::future::ready(self.table_in_memory(id).map(|table| (table, seq)));
        let catch_up = |(table, seq): (Arc<Table>, u32)| async move {
            let caught_up = in_time(async {
                let mut held = Held::take(self, &table).await?;
                if held.room().seq < seq { held.catch_up().await } else { Ok(()) }
            });
            caught_up.await.ok();
        };
        self.0.bus.subscribe(HEADS).filter_map(in_memory).for_each_concurrent(TENDED_AT_ONCE, catch_up).await;
    }

    async fn keep_evicting(&self) {
        loop {
            sleep(EVICT_EVERY).await;
            let now = self.now();
            // Nobody else can reach a table that only the map holds, so the map's lock is enough.
            let is_idle = |table: &mut Table| {
                let is_in_play = table.loaded.get_mut().as_ref().is_some_and(|loaded| loaded.room.result.is_none());
                let changed_at = table.loaded.get_mut().as_ref().map_or(0, |loaded| loaded.room.changed_at);
                !is_in_play || table.audience.get_mut().used_at.max(changed_at) + KEPT_EMPTY < now
            };
            let mut tables = self.0.tables.lock();
            let evicted: Vec<_> = tables.extract_if(|_, table| Arc::get_mut(table).is_some_and(is_idle)).collect();
            let room_to_grow = 4 * tables.len();
            tables.shrink_to(room_to_grow);
            drop(tables);
            drop(evicted);
        }
    }
}
