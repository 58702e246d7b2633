//! What happens to rooms with no command behind it. Every node sweeps, and the log lets each thing happen once.

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use tokio::time::sleep;
use uuid::Uuid;

use super::{News, Rooms, Table, in_time, locked_room::Held};
use crate::{
    store::StoreError,
    support::time::{Millis, SECOND},
    wire::Problem,
};

const WAKE_EVERY: Duration = Duration::from_millis(200);
const WAKE_AT_ONCE: u32 = 512;
/// Loading rooms must leave connections for the players' own requests.
pub(super) const TENDED_AT_ONCE: usize = 64;
/// A room that can't be read must not crowd out the others.
const FAILED_ROOM_SLEEPS: Millis = 60 * SECOND;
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
