//! Bringing rooms up to date when no command does: with other nodes' events, with a commit that landed late, with
//! the time that is given back after an outage, and with a database that has lost events.

use std::{future::ready, sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use tokio::time::{MissedTickBehavior, interval};
use uuid::Uuid;

use super::{
    cache::CachedRoom,
    locked_room::LockedRoom,
    service::{BACKGROUND_CONCURRENCY, HEADS_TOPIC, Rooms, with_timeout},
};
use crate::store::{NextEvent, StoreError};

const HINTS_AT_ONCE: usize = 512;
const POLL_EVERY: Duration = Duration::from_millis(500);
/// A room that is unlikely to be behind is checked in one of so many polls.
const SLOW_POLL_RATIO: u64 = 3;
/// About how many rooms a node that is alone checks in one poll.
const CHECKED_ALONE: u64 = 100;

impl Rooms {
    pub(super) async fn keep_catching_up(self) {
        let mut credited_outage = self.last_outage_end();
        let mut polls_with_bus = 0;
        let mut timer = interval(POLL_EVERY);
        timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
        for poll in 0.. {
            timer.tick().await;
            polls_with_bus = if self.bus.is_connected() { polls_with_bus + 1 } else { 0 };
            if self.check_database_is_up().await.is_err() {
                continue;
            }
            let mut stale = self.unsettled.take_all();
            let last_outage = self.last_outage_end();
            if last_outage != credited_outage {
                credited_outage = last_outage;
                stale.extend(self.cache.all().into_iter().filter(|room| !room.subscribers.lock().is_empty()));
            } else if self.store.is_shared() {
                // Hints were lost just before the bus came back, and other nodes may take a moment longer to join it.
                let trusts_hints = polls_with_bus > SLOW_POLL_RATIO;
                stale.extend(self.rooms_out_of_step(poll, trusts_hints).await.unwrap_or_default());
            }
            stream::iter(stale).for_each_concurrent(BACKGROUND_CONCURRENCY, |room| self.refresh(room)).await;
        }
    }

    async fn refresh(&self, room: Arc<CachedRoom>) {
        let refreshed = with_timeout(async {
            let mut locked = LockedRoom::lock(self, &room).await?;
            locked.catch_up().await?;
            locked.commit_due().await
        });
        refreshed.await.ok();
    }

    /// The rooms with sockets here whose stored logs end otherwise.
    async fn rooms_out_of_step(&self, poll: u64, trusts_hints: bool) -> Result<Vec<Arc<CachedRoom>>, StoreError> {
        let ratio = SLOW_POLL_RATIO.max(if self.is_alone() { self.cache.len() as u64 / CHECKED_ALONE } else { 0 });
        let is_due = |room: &Arc<CachedRoom>| {
            let subscribers = room.subscribers.lock();
            let is_likely_current = trusts_hints || subscribers.presence.local().seats == [true; 2];
            // The id's random half spreads the rooms over the polls.
            let is_its_poll = room.id.as_u64_pair().1 % ratio == poll % ratio;
            !subscribers.is_empty() && (!is_likely_current || is_its_poll)
        };
        let head = |room: Arc<CachedRoom>| Some((room.id, room.loaded.try_lock().ok()?.as_ref()?.room.head()));
        let mut heads = Vec::from_iter(self.cache.all().into_iter().filter(is_due).filter_map(head));
        // In the index's order, most lookups find their page still in the database's cache.
        heads.sort_unstable_by_key(|(id, _)| *id);
        Ok(self.store.rooms_not_at(&heads).await?.into_iter().map(|id| self.cached(id)).collect())
    }

    /// A hint only says to look. The event itself is read from the database, so no secret choice crosses the bus, and
    /// a false hint can't change a game.
    pub(super) async fn keep_following_hints(self) {
        let hints = self.bus.subscribe::<(Uuid, u32)>(HEADS_TOPIC);
        let batches = hints.filter(|(id, _)| ready(self.cache.get(*id).is_some())).ready_chunks(HINTS_AT_ONCE);
        let events = batches.then(|hints| self.read_hinted(hints)).flat_map(stream::iter).boxed();
        events.for_each_concurrent(BACKGROUND_CONCURRENCY, |event| self.follow(event)).await;
    }

    async fn read_hinted(&self, hints: Vec<(Uuid, u32)>) -> Vec<NextEvent> {
        self.store.events_at(&hints).await.unwrap_or_default()
    }

    async fn follow(&self, event: NextEvent) {
        let Some(room) = self.cache.get(event.room) else { return };
        with_timeout(async { LockedRoom::lock(self, &room).await?.follow(event).await }).await.ok();
    }
}
