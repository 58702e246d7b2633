//! Wakes each room at its stored `wake_at`, so that flags fall, invitations expire and bots move with nobody
//! connected. `domain/room/timeouts.rs` decides what is due. Every node sweeps, and the log lets each event happen once.

use std::{future::ready, sync::atomic::Ordering::Relaxed, time::Duration};

use futures_util::{StreamExt, stream};
use tokio::time::sleep;
use uuid::Uuid;

use super::{
    locked_room::LockedRoom,
    service::{BACKGROUND_CONCURRENCY, RoomChange, Rooms, with_timeout},
};
use crate::{
    store::{Reschedule, StoreError},
    support::time::{MINUTE, Millis},
    wire::Problem,
};

const SWEEP_EVERY: Duration = Duration::from_millis(200);
const WOKEN_AT_ONCE: u32 = 512;
/// A room that can't be read or written must not crowd out the others.
const RETRY_DAMAGED_AFTER: Millis = MINUTE;

impl Rooms {
    pub(super) async fn keep_sweeping(self) {
        loop {
            // The journal reports a failing database, and the same rooms are still due next time.
            let more_may_be_due = self.wake_due_rooms().await.unwrap_or(false);
            if !more_may_be_due {
                sleep(SWEEP_EVERY).await;
            }
        }
    }

    /// True if more may be due.
    async fn wake_due_rooms(&self) -> Result<bool, StoreError> {
        let now = self.now();
        if self.journal.outages_until(now).await.is_err() {
            return Ok(false);
        }
        let due = self.store.rooms_to_wake(now, WOKEN_AT_ONCE).await?;
        let is_full_batch = due.len() == WOKEN_AT_ONCE as usize;
        let woken = stream::iter(due).map(|(id, stored_wake_at)| async move {
            let next_wake_at = match with_timeout(self.wake(id)).await {
                Ok(next_wake_at) => next_wake_at?,
                Err(_) if self.is_damaged(id).await => now + RETRY_DAMAGED_AFTER,
                Err(_) => return None,
            };
            Some(Reschedule { room: id, from: stored_wake_at, to: next_wake_at })
        });
        let rescheduled: Vec<_> = woken.buffer_unordered(BACKGROUND_CONCURRENCY).filter_map(ready).collect().await;
        if !rescheduled.is_empty() {
            self.store.reschedule_rooms(rescheduled).await?;
        }
        Ok(is_full_batch)
    }

    /// Commits whatever is due, and says when the room must next be woken.
    async fn wake(&self, id: Uuid) -> Result<Option<Millis>, Problem> {
        let cached = self.cached(id);
        let mut locked = LockedRoom::lock(self, &cached).await?;
        locked.check().await?;
        // Whoever comes back first settles the outage, in one event with their own return.
        if let Some(wait_end) = locked.room().waits_for_return_until(self.moment(self.now(), &self.journal.outages())) {
            return Ok(Some(wait_end));
        }
        locked.commit_due().await?;
        Box::pin(self.forfeit_if_left(&cached, &mut locked)).await?;
        self.notify(locked.room(), RoomChange::Woken);
        Ok(locked.room().wake_at(self.moment(self.now(), &self.journal.outages())))
    }

    pub(super) async fn is_damaged(&self, id: Uuid) -> bool {
        self.cache.get(id).is_some_and(|room| room.is_unwritable.load(Relaxed))
            || matches!(self.store.room(id).await, Ok(None) | Err(StoreError::Unreadable { .. }))
    }
}
