//! Works through the queued pushes. Each node reads them a little before they are due. It removes those that a player
//! has seen in the room here, and holds back those whose player has a socket here that has yet to answer.

use std::sync::Arc;

use tokio::time::sleep;
use tokio_util::task::TaskTracker;

use super::{
    POLL_EVERY, Push,
    compose::Composed,
    sender::{Delivery, SEND_TIMEOUT},
};
use crate::{
    domain::push::PUSH_DELAY,
    services::rooms::Attention,
    store::{QueuedPush, StoreError},
    support::time::{HOUR, Millis, SECOND},
};

const READ_AT_ONCE: u32 = 1000;
/// A push that is held back comes into view again a second later.
const HOLD: Millis = PUSH_DELAY + SECOND;
/// If its node has not settled a claimed push by then, it has died, and any node tries again.
const CLAIM: Millis = SEND_TIMEOUT.as_millis() as Millis + 10 * SECOND;
/// The waits between them double from 2 s to an hour, and come to about 16 hours.
const MOST_ATTEMPTS: u32 = 27;
/// Fewer failures than this are no news for the host.
const ATTEMPTS_TO_WARN: u32 = 3;
const LONGEST_WAIT: Millis = HOUR;

impl Push {
    pub(super) async fn keep_sending(self: Arc<Self>, requests: TaskTracker) {
        loop {
            sleep(POLL_EVERY).await;
            // The journal reports a database that is down, and the same pushes are still due next time.
            if let Err(error) = self.send_due(&requests).await
                && error.is_damage()
            {
                self.store.damage_log().report(&format!("the queue of pushes can't be read: {error}"));
            }
        }
    }

    async fn send_due(self: &Arc<Self>, requests: &TaskTracker) -> Result<(), StoreError> {
        let now = self.store.now();
        let full_services = self.in_flight.full_services();
        let mut seen = Vec::new();
        let mut held = Vec::new();
        for queued in self.poll_store.pushes_due_by(now + PUSH_DELAY, &full_services, READ_AT_ONCE).await? {
            match self.rooms.attention_to(&queued.push) {
                Attention::Seen => seen.push(queued),
                // With no other node, passing it over holds it back.
                Attention::Unconfirmed => held.extend(self.store.is_shared().then_some(queued)),
                Attention::Absent if queued.due_at > now => {}
                Attention::Absent => self.start_sending(queued, requests),
            }
        }
        self.poll_store.remove_and_postpone_pushes(&seen, &held, now + HOLD).await
    }

    fn start_sending(self: &Arc<Self>, queued: QueuedPush, requests: &TaskTracker) {
        let Some(slot) = self.in_flight.admit(&queued) else { return };
        let this = self.clone();
        requests.spawn(async move {
            // After a failure of the database, the push is still queued.
            this.send(&queued).await.ok();
            drop(slot);
        });
    }

    async fn send(&self, queued: &QueuedPush) -> Result<(), StoreError> {
        let (subscription, outgoing) = match self.compose(queued).await {
            Ok(Composed::Ready(ready)) => *ready,
            Ok(Composed::NotBefore(time)) => return self.store.postpone_push(queued, time, 0).await.map(drop),
            Err(error) if !error.is_damage() => return Err(error),
            Ok(Composed::Stale) | Err(_) => return self.store.remove_push(queued).await,
        };
        let claim = self.store.postpone_push(queued, self.store.now() + CLAIM, queued.attempts + 1);
        let Some(claimed) = claim.await? else { return Ok(()) };
        let delivery = self.sender.post(&subscription, &outgoing).await;
        let is_accepted = matches!(delivery, Delivery::Accepted);
        if is_accepted { &self.metrics.pushes_sent } else { &self.metrics.pushes_failed }.inc();
        let keeps_failing = matches!(delivery, Delivery::TryAgain { .. }) && claimed.attempts >= ATTEMPTS_TO_WARN;
        if keeps_failing || matches!(delivery, Delivery::Refused) {
            self.metrics.incidents.failed_pushes.record_about(&subscription.service);
        }
        match delivery {
            Delivery::TryAgain { after } if claimed.attempts < MOST_ATTEMPTS => {
                let wait = (SECOND << claimed.attempts).max(after).min(LONGEST_WAIT);
                return self.store.postpone_push(&claimed, self.store.now() + wait, claimed.attempts).await.map(drop);
            }
            Delivery::Gone => self.store.remove_push_subscription(claimed.subscription).await?,
            _ => {}
        }
        self.store.remove_push(&claimed).await
    }
}
