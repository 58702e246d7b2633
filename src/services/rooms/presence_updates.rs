//! Spreading who is in each room: to its sockets, to the other nodes, and to the database.
//!
//! What other nodes say is a hint, good enough to show. A claim is judged by the sightings in the database too.

use std::{mem::take, sync::Arc, time::Duration};

use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use tokio::{task::coop::consume_budget, time::sleep};
use uuid::Uuid;

use super::{Rooms, Table, presence::Headcount, subscribers::Audience};
use crate::{rules::Seat, store::StoreError};

const TELL_EVERY: Duration = Duration::from_millis(200);
const RECORD_EVERY: Duration = Duration::from_millis(500);
const TOPIC: &str = "presence";

#[derive(Serialize, Deserialize)]
struct Hint {
    room: Uuid,
    node: u64,
    count: Headcount,
    /// Whichever node takes a move needs the lag of the seat that moves next.
    lag_ms: [u16; 2],
}

impl Rooms {
    pub(super) async fn keep_presence(&self) {
        tokio::join!(self.keep_telling(), self.keep_hearing(), self.keep_recording());
    }

    /// Changes who is at a table, and sees that the others hear of it.
    pub(super) fn with_audience<T>(&self, table: &Arc<Table>, change: impl FnOnce(&mut Audience) -> T) -> T {
        let mut audience = table.audience.lock();
        let value = change(&mut audience);
        audience.recount(|| self.now());
        if !audience.is_stirred && self.has_news(&audience) {
            audience.is_stirred = true;
            self.0.stirred.lock().push(table.clone());
        }
        value
    }

    fn has_news(&self, audience: &Audience) -> bool {
        audience.attendance.has_news_for_sockets() || (self.0.bus.exists() && audience.attendance.has_news_for_nodes())
    }

    async fn keep_telling(&self) {
        loop {
            sleep(TELL_EVERY).await;
            let (now, outage_end) = (self.now(), self.0.journal.outages().last_end());
            let tables = take(&mut *self.0.stirred.lock());
            for table in tables {
                self.with_audience(&table, |audience| {
                    audience.is_stirred = false;
                    if let Some(presence) = audience.take_presence(now, || outage_end) {
                        audience.send(|_| [presence.as_str()]);
                    }
                    self.tell_nodes(&table, audience);
                });
                consume_budget().await;
            }
        }
    }

    fn tell_nodes(&self, table: &Table, audience: &mut Audience) {
        if let Some(count) = audience.attendance.take_news_for_nodes(self.now()) {
            self.0.bus.publish(TOPIC, &Hint { room: table.id, node: self.0.node, count, lag_ms: audience.lag_ms });
        }
    }

    async fn keep_hearing(&self) {
        let mut hints = self.0.bus.subscribe(TOPIC);
        while let Some(Hint { room, node, count, lag_ms }) = hints.next().await {
            if let Some(table) = self.table_in_memory(room) {
                self.with_audience(&table, |audience| {
                    audience.attendance.count_elsewhere(node, count, self.now());
                    for seat in Seat::BOTH
                        .into_iter()
                        .filter(|seat| count.seats[*seat] && !audience.attendance.here.seats[*seat])
                    {
                        audience.lag_ms[seat] = lag_ms[seat];
                    }
                });
            }
        }
    }

    async fn keep_recording(&self) {
        while self.0.store.is_shared() {
            sleep(RECORD_EVERY).await;
            let (now, tables, mut last_seen) = (self.now(), self.tables(), Vec::new());
            for table in &tables {
                self.with_audience(table, |audience| {
                    audience.attendance.forget_silent_nodes(now);
                    self.tell_nodes(table, audience);
                    let sighting = |seat| Some((table.id, seat, audience.attendance.take_sighting(seat, now)?));
                    last_seen.extend(Seat::BOTH.into_iter().filter_map(sighting));
                });
            }
            if !last_seen.is_empty() && self.0.store.record_last_seen(last_seen).await.is_err() {
                tables.iter().for_each(|table| table.audience.lock().attendance.forget_recording());
            }
        }
    }

    /// Before a claim is judged: the opponent may be on a node whose hints don't arrive.
    pub(super) async fn read_sightings(&self, table: &Arc<Table>) -> Result<(), StoreError> {
        for (seat, at) in self.0.store.last_seen(table.id).await? {
            self.with_audience(table, |audience| audience.attendance.was_seen(seat, at));
        }
        Ok(())
    }
}
