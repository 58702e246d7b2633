//! Showing the sockets what they would otherwise hear of only with their next command: other nodes' events, a commit
//! that landed late, and time given back after an outage.

use std::{future::ready, mem::take, sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use tokio::time::{MissedTickBehavior, interval};
use uuid::Uuid;

use super::{Rooms, Table, in_time, locked_room::Held, sweeper::TENDED_AT_ONCE};
use crate::{domain::room::Entry, store::StoreError};

/// The topic on which a node names each room and `seq` that it has committed.
pub(super) const HEADS: &str = "heads";
const HINTS_AT_ONCE: usize = 512;
const ROUND: Duration = Duration::from_millis(500);
/// A room that is unlikely to be behind is checked once in so many rounds.
const ROUNDS_AT_LEISURE: u64 = 3;

impl Rooms {
    pub(super) async fn keep_up(&self) {
        let mut credited = self.0.journal.outages().last_end();
        let (mut rounds, mut rounds_on_bus) = (interval(ROUND), 0);
        rounds.set_missed_tick_behavior(MissedTickBehavior::Delay);
        for round in 0.. {
            rounds.tick().await;
            rounds_on_bus = if self.0.bus.is_connected() { rounds_on_bus + 1 } else { 0 };
            if self.0.journal.outages_until(self.now()).await.is_err() {
                continue;
            }
            let mut tables = take(&mut *self.0.unsettled.lock());
            let last_outage = self.0.journal.outages().last_end();
            if std::mem::replace(&mut credited, last_outage) != last_outage {
                tables.extend(self.tables().into_iter().filter(|table| !table.audience.lock().is_empty()));
            } else if self.0.store.is_shared() {
                // Hints were lost just before the bus came back, and other nodes may take a moment longer to join it.
                tables.extend(self.behind(round, rounds_on_bus > ROUNDS_AT_LEISURE).await.unwrap_or_default());
            }
            let refresh = |table: Arc<Table>| async move { drop(in_time(Held::up_to_date(self, &table)).await) };
            stream::iter(tables).for_each_concurrent(TENDED_AT_ONCE, refresh).await;
        }
    }

    async fn behind(&self, round: u64, hears_hints: bool) -> Result<Vec<Arc<Table>>, StoreError> {
        let is_due = |table: &Arc<Table>| {
            let (audience, (_, lot)) = (table.audience.lock(), table.id.as_u64_pair());
            let is_at_leisure = hears_hints || audience.attendance.here.seats == [true; 2];
            !audience.is_empty() && (!is_at_leisure || lot % ROUNDS_AT_LEISURE == round % ROUNDS_AT_LEISURE)
        };
        let head = |table: Arc<Table>| Some((table.id, table.loaded.try_lock().ok()?.as_ref()?.room.seq + 1));
        let mut next_places = Vec::from_iter(self.tables().into_iter().filter(is_due).filter_map(head));
        // In the index's order, most lookups find their page still in the cache.
        next_places.sort_unstable();
        Ok(self.0.store.events_at(&next_places).await?.into_iter().map(|(id, _)| self.table(id)).collect())
    }

    /// A hint only says to look. The event itself is read from the database, so no secret choice crosses the bus, and
    /// a false hint can't change a game.
    pub(super) async fn keep_hearing_heads(&self) {
        let in_memory = |(id, seq): (Uuid, u32)| ready(self.table_in_memory(id).map(|_| (id, seq)));
        let read =
            |hints: Vec<_>| async move { stream::iter(self.0.store.events_at(&hints).await.unwrap_or_default()) };
        let follow = |(id, entry): (Uuid, Entry)| async move {
            let Some(table) = self.table_in_memory(id) else { return };
            in_time(async { Held::take(self, &table).await?.follow(entry).await }).await.ok();
        };
        let hints = self.0.bus.subscribe(HEADS).filter_map(in_memory).ready_chunks(HINTS_AT_ONCE);
        hints.then(read).flatten().boxed().for_each_concurrent(TENDED_AT_ONCE, follow).await;
    }
}
