//! Sending each room's presence to its sockets, to the other nodes and to the database.
//!
//! What other nodes say is a hint, good enough to show. A claim is also judged by the last-seen times in the database.

use std::{mem::replace, sync::Arc, time::Duration};

use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use tokio::{task::coop::consume_budget, time::sleep};
use uuid::Uuid;

use super::{Rooms, cache::CachedRoom, frame_sink::encode, presence::Headcount, subscribers::Subscribers};
use crate::{
    rules::Seat,
    store::{LastSeen, StoreError},
    support::time::Millis,
    wire::{Frame, Presence},
};

const SEND_EVERY: Duration = Duration::from_millis(200);
const STORE_EVERY: Duration = Duration::from_millis(500);
/// A lone server reads the times back only after it has evicted the room, which takes longer than this.
const STORE_ALONE_EVERY: Duration = Duration::from_secs(4);
const TOPIC: &str = "presence";

#[derive(Serialize, Deserialize)]
struct PresenceHint {
    room: Uuid,
    node: u64,
    count: Headcount,
    /// Whichever node takes a move needs the lag of the seat that moves next.
    lag_ms: [u16; 2],
}

impl Rooms {
    pub(super) async fn keep_sending_presence(self) {
        let mut was_down = false;
        loop {
            sleep(SEND_EVERY).await;
            let now = self.now();
            let is_down = self.journal.down_for(now).is_some();
            if replace(&mut was_down, is_down) != is_down {
                for room in self.cache.all() {
                    self.with_subscribers(&room, |subscribers| subscribers.presence.tell_sockets_again());
                }
            }
            for room in self.unsent_presence.take_all() {
                self.with_subscribers(&room, |subscribers| {
                    subscribers.is_queued = false;
                    if let Some(frame) = self.take_presence(subscribers, now) {
                        subscribers.broadcast(|_| [frame.as_str()]);
                    }
                    self.publish_presence(room.id, subscribers);
                });
                consume_budget().await;
            }
        }
    }

    /// The presence frame, if one is due.
    pub(super) fn take_presence(&self, subscribers: &mut Subscribers, now: Millis) -> Option<String> {
        let is_due = subscribers.presence.take_update_for_sockets(now);
        is_due.then(|| self.presence_frame(subscribers.presence.view(now, self.last_outage_end()), now))
    }

    pub(super) fn presence_frame(&self, presence: Presence, now: Millis) -> String {
        let outage_ms = self.journal.down_for(now).map(|time| time as u64);
        encode(&Frame::Presence(Presence { outage_ms, ..presence }))
    }

    fn publish_presence(&self, room: Uuid, subscribers: &mut Subscribers) {
        if let Some(count) = subscribers.presence.take_update_for_nodes(self.now()) {
            self.bus.publish(TOPIC, &PresenceHint { room, node: self.node, count, lag_ms: subscribers.lag_ms });
        }
    }

    pub(super) async fn keep_receiving_presence(self) {
        let mut hints = self.bus.subscribe::<PresenceHint>(TOPIC);
        while let Some(hint) = hints.next().await {
            let Some(room) = self.cache.get(hint.room) else { continue };
            self.with_subscribers(&room, |subscribers| {
                subscribers.presence.set_remote(hint.node, hint.count, self.now());
                let local = subscribers.presence.local();
                for seat in Seat::BOTH {
                    if hint.count.seats[seat] && !local.seats[seat] {
                        subscribers.lag_ms[seat] = hint.lag_ms[seat];
                    }
                }
            });
        }
    }

    /// It also repeats this node's hints, and expires the others'.
    pub(super) async fn keep_storing_presence(self) {
        let is_shared = self.store.is_shared();
        loop {
            sleep(if is_shared { STORE_EVERY } else { STORE_ALONE_EVERY }).await;
            let now = self.now();
            let rooms = self.cache.all();
            let mut last_seen = Vec::new();
            for room in &rooms {
                self.with_subscribers(room, |subscribers| {
                    subscribers.presence.forget_silent_nodes(now);
                    self.publish_presence(room.id, subscribers);
                    for seat in Seat::BOTH {
                        if let Some(at) = subscribers.presence.take_last_seen(seat, now, is_shared) {
                            last_seen.push(LastSeen { room: room.id, seat, at });
                        }
                    }
                });
                consume_budget().await;
            }
            if !last_seen.is_empty() && self.store.record_last_seen(last_seen).await.is_err() {
                for room in &rooms {
                    room.subscribers.lock().presence.retry_last_seen();
                }
            }
        }
    }

    /// When a room is loaded, and before a claim is judged: the opponent may be on a node whose hints don't arrive.
    pub(super) async fn load_last_seen(&self, room: &Arc<CachedRoom>) -> Result<(), StoreError> {
        for LastSeen { seat, at, .. } in self.store.last_seen(room.id).await? {
            self.with_subscribers(room, |subscribers| subscribers.presence.was_seen(seat, at));
        }
        Ok(())
    }
}
