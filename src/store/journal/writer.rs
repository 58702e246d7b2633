//! Group commit. One task writes the events that all rooms have queued in one transaction, so that one fsync covers
//! them all, and retries until it knows what became of each. The same task writes the heartbeat between commits, so an
//! outage is exactly the time for which moves can't be stored.

use std::time::Duration;

use tokio::{
    sync::{mpsc, oneshot, watch},
    time::{Instant, sleep, timeout_at},
};

use super::{
    append::{Append, Appended},
    health::Health,
};
use crate::{
    store::db::{Store, StoreError},
    support::metrics::Metrics,
};

const MAX_BATCH: usize = 2048;
/// A commit costs as much as dozens of events, so after a batch of this size the writer waits for the next to grow.
/// A quiet server never waits.
const BUSY_BATCH: usize = 8;
/// Past this many events between two heartbeats, which is 500 a second, it waits after any batch of two or more.
const BUSY_EVENTS: usize = 200;
const COMMIT_DELAY_STEP: Duration = Duration::from_millis(2);
/// Past this many events between two heartbeats, which is 6,000 a second, the writer waits for several steps.
const VERY_BUSY_EVENTS: usize = 2400;
const MAX_COMMIT_DELAY: Duration = Duration::from_millis(20);
/// After this many steps with no new event, every room that might send one is waiting already.
const MAX_IDLE_STEPS: u32 = 2;
const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(400);
const RETRY_DELAY: Duration = Duration::from_millis(100);

pub(super) enum Message {
    Append(QueuedAppend),
    Stop,
}

pub(super) struct QueuedAppend {
    pub append: Append,
    pub stored: oneshot::Sender<Appended>,
}

pub(super) struct Writer {
    pub store: Store,
    pub health: watch::Sender<Health>,
    pub metrics: Metrics,
}

impl Writer {
    pub(super) async fn run(self, mut queue: mpsc::Receiver<Message>) {
        let mut messages = Vec::new();
        let mut next_heartbeat = Instant::now() + HEARTBEAT_INTERVAL;
        let mut events_since_heartbeat = 0;
        let mut recent_events = 0;
        loop {
            if Instant::now() >= next_heartbeat {
                recent_events = std::mem::take(&mut events_since_heartbeat);
                next_heartbeat = Instant::now() + HEARTBEAT_INTERVAL;
                self.retry(|_| self.heartbeat()).await;
            }
            let Ok(count) = timeout_at(next_heartbeat, queue.recv_many(&mut messages, MAX_BATCH)).await else {
                continue;
            };
            // No message at all means that the `Journal` was dropped.
            let mut must_stop = count == 0;
            let mut batch = Vec::with_capacity(count);
            for message in messages.drain(..) {
                match message {
                    Message::Append(queued) => batch.push(queued),
                    Message::Stop => must_stop = true,
                }
            }
            self.commit(batch).await;
            if must_stop {
                return;
            }
            events_since_heartbeat += count;
            if count >= BUSY_BATCH || (count > 1 && recent_events > BUSY_EVENTS) {
                let is_very_busy = count >= BUSY_BATCH && recent_events > VERY_BUSY_EVENTS;
                wait_for_larger_batch(&queue, if is_very_busy { MAX_COMMIT_DELAY } else { COMMIT_DELAY_STEP }).await;
            }
        }
    }

    async fn heartbeat(&self) -> Result<(), StoreError> {
        let last = self.health.borrow().last_heartbeat();
        let heartbeat = self.store.write_heartbeat(Some(last)).await?;
        self.health.send_modify(|health| health.record(heartbeat));
        Ok(())
    }

    async fn commit(&self, mut batch: Vec<QueuedAppend>) {
        if batch.is_empty() {
            return;
        }
        // Nodes that lock rooms in the same order can't deadlock.
        batch.sort_unstable_by_key(|queued| queued.append.room);
        let appends: Vec<&Append> = batch.iter().map(|queued| &queued.append).collect();
        let started = Instant::now();
        match self.retry(|is_retry| self.write(&appends, is_retry)).await {
            Some(outcomes) => {
                self.metrics.count_commit(batch.len(), started.elapsed());
                for (queued, outcome) in batch.into_iter().zip(outcomes) {
                    queued.stored.send(outcome).ok();
                }
            }
            // Dropping the sender tells the room that its event failed.
            None if batch.len() == 1 => {
                self.store.damage_log().report(&format!("room {} can't be written", batch[0].append.room));
            }
            // One event that the database refuses must not take the others with it.
            None => {
                for queued in batch {
                    Box::pin(self.commit(vec![queued])).await;
                }
            }
        }
    }

    /// Returns, for each append, what became of it.
    async fn write(&self, appends: &[&Append], is_retry: bool) -> Result<Vec<Appended>, StoreError> {
        if self.store.append_all(appends).await? {
            return Ok(vec![Appended::Stored; appends.len()]);
        }
        // Some append conflicts with another node's or with an earlier try of this batch, follows a lost event, or is
        // barred.
        let mut tx = self.store.begin().await?;
        let mut outcomes = Vec::new();
        let mut inserted = Vec::new();
        for &append in appends {
            let is_barred = match append.seating {
                Some(seating) => tx.is_barred(seating).await?,
                None => false,
            };
            let is_new = !is_barred && tx.has_predecessor(append).await? && tx.insert_events(&[append]).await?;
            if is_new {
                inserted.push(append);
            }
            // On a first try, even the very same event is another node's: two sweepers can meet in one millisecond.
            outcomes.push(match is_new || (is_retry && tx.has_same_event(append).await?) {
                true => Appended::Stored,
                false if is_barred => Appended::Barred,
                false => Appended::Overtaken,
            });
        }
        tx.write_effects(&inserted).await?;
        tx.commit().await?;
        Ok(outcomes)
    }

    /// Runs `attempt` until it succeeds, telling it whether it has failed before. None if the failure is permanent.
    async fn retry<T, F>(&self, attempt: impl Fn(bool) -> F) -> Option<T>
    where
        F: Future<Output = Result<T, StoreError>>,
    {
        let mut has_failed = false;
        loop {
            match attempt(has_failed).await {
                Ok(value) => {
                    if has_failed {
                        tracing::info!("the database takes commits again");
                    }
                    return Some(value);
                }
                Err(error) if error.is_damaged_page() => {
                    self.store.damage_log().report(&format!("a commit needs a damaged page: {error}"));
                    return None;
                }
                Err(error) if is_permanent(&error) => {
                    tracing::error!(%error, "the database refused a commit");
                    self.metrics.incidents.failed_commits.record();
                    return None;
                }
                Err(error) if !has_failed => tracing::warn!(%error, "a commit failed; trying again until it works"),
                Err(_) => {}
            }
            has_failed = true;
            self.metrics.failed_commits.inc();
            self.metrics.incidents.failed_commits.record();
            sleep(RETRY_DELAY).await;
        }
    }
}

/// Ends early if the batch is full, or has stopped growing.
async fn wait_for_larger_batch(queue: &mpsc::Receiver<Message>, max_delay: Duration) {
    let deadline = Instant::now() + max_delay;
    let mut idle_steps = 0;
    while Instant::now() < deadline && idle_steps < MAX_IDLE_STEPS && queue.len() < MAX_BATCH {
        let queued_before = queue.len();
        sleep(COMMIT_DELAY_STEP).await;
        idle_steps = if queue.len() == queued_before { idle_steps + 1 } else { 0 };
    }
}

/// Whether the fault is in the data itself, which no retry would mend.
fn is_permanent(error: &StoreError) -> bool {
    match error {
        StoreError::Sql(sqlx::Error::Database(error)) => {
            let breaks_constraint = error.kind() != sqlx::error::ErrorKind::Other;
            // Postgres's SQLSTATE class 22 is "data exception". SQLite's codes are shorter.
            let is_data_exception = error.code().is_some_and(|code| code.len() == 5 && code.starts_with("22"));
            breaks_constraint || is_data_exception
        }
        other => other.is_damage(),
    }
}
