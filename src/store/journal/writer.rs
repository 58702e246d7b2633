//! Group commit. One task writes the events that all rooms have queued in one transaction, so that one fsync covers
//! them all, and retries until it knows what became of each. The same task writes the heartbeat between commits, so an
//! outage is exactly the time for which moves can't be stored.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    sync::{mpsc, oneshot, watch},
    task::JoinHandle,
    time::{Instant, sleep, timeout, timeout_at},
};

use super::{
    append::{Append, Appended},
    heartbeat::{Heartbeat, LastHeartbeat},
};
use crate::{
    domain::room::Outages,
    store::db::{MAX_HEARTBEAT_GAP, Store, StoreError, database_is_down},
    support::{
        metrics::Metrics,
        time::{Millis, SECOND},
    },
    wire::{Code, Problem},
};

/// A room has one event in flight, so this is a number of rooms.
const QUEUE_CAPACITY: usize = 65_536;
const MAX_BATCH: usize = 2048;
/// A commit costs as much as dozens of events, so after a batch of this size the writer waits for the next to grow.
/// A quiet server never waits.
const BUSY_BATCH: usize = 8;
const COMMIT_DELAY_STEP: Duration = Duration::from_millis(2);
/// Past this many events between two heartbeats, which is 6,000 a second, the writer waits for several steps.
const VERY_BUSY_EVENTS: usize = 2400;
const MAX_COMMIT_DELAY: Duration = Duration::from_millis(20);
/// After this many steps with no new event, every room that might send one is waiting already.
const MAX_IDLE_STEPS: u32 = 2;
const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(400);
/// For this long after a heartbeat the database counts as up, and the list of outages as complete.
const HEARTBEAT_VALID_FOR: Millis = SECOND;
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(2);
/// The smallest change between this machine's clock and the database's that is logged.
const LOGGED_SKEW: Millis = 2 * SECOND;
const RETRY_DELAY: Duration = Duration::from_millis(100);

pub(crate) type PendingAppend = oneshot::Receiver<Appended>;

enum Message {
    Append(QueuedAppend),
    Stop,
}

struct QueuedAppend {
    append: Append,
    stored: oneshot::Sender<Appended>,
}

/// What the last heartbeat found.
#[derive(Default)]
struct Health {
    heartbeat_at: Millis,
    outages: Arc<Outages>,
    database_start: String,
    interruptions: u64,
    /// As last logged.
    skew: Millis,
}

impl Health {
    fn last_heartbeat(&self) -> LastHeartbeat {
        LastHeartbeat { at: self.heartbeat_at, outage_end: self.outages.last_end() }
    }
}

pub(crate) struct Journal {
    /// When the database left format 1, or 0.
    pub upgraded_at: Millis,
    queue: mpsc::Sender<Message>,
    health: watch::Receiver<Health>,
    writer: Mutex<Option<JoinHandle<()>>>,
}

impl Journal {
    /// Returns after the first heartbeat, which records how long the server was down.
    pub(crate) async fn start(store: &Store, metrics: Metrics) -> Result<Journal, StoreError> {
        let (queue, messages) = mpsc::channel(QUEUE_CAPACITY);
        let (health_sender, health) = watch::channel(Health::default());
        let writer = Writer { store: store.for_journal(), health: health_sender, metrics };
        let (heartbeat, upgraded_at) = writer.store.write_first_heartbeat().await?;
        writer.report(heartbeat);
        let task = tokio::spawn(writer.run(messages));
        Ok(Journal { upgraded_at, queue, health, writer: Mutex::new(Some(task)) })
    }

    pub(crate) fn append(&self, append: Append) -> Result<PendingAppend, Problem> {
        let (stored, outcome) = oneshot::channel();
        match self.queue.try_send(Message::Append(QueuedAppend { append, stored })) {
            Ok(()) => Ok(outcome),
            Err(_) => Err(Code::Unavailable.because("the server is too busy, or is stopping")),
        }
    }

    /// The outages known so far.
    pub(crate) fn outages(&self) -> Arc<Outages> {
        self.health.borrow().outages.clone()
    }

    /// Rises after each outage, and each restart of Postgres. The database that is back may be a replica or a backup.
    pub(crate) fn interruptions(&self) -> u64 {
        self.health.borrow().interruptions
    }

    /// For how long commits have failed, if that is long enough to be an outage.
    pub(crate) fn down_for(&self, now: Millis) -> Option<Millis> {
        Some(now - self.health.borrow().heartbeat_at).filter(|gap| *gap > MAX_HEARTBEAT_GAP)
    }

    /// Every outage up to `now`, or an error if one is under way.
    pub(crate) async fn outages_until(&self, now: Millis) -> Result<Arc<Outages>, Problem> {
        let is_recent = |health: &Health| health.heartbeat_at + HEARTBEAT_VALID_FOR >= now;
        if !is_recent(&self.health.borrow()) {
            let mut health = self.health.clone();
            let has_recovered = matches!(timeout(HEARTBEAT_TIMEOUT, health.wait_for(is_recent)).await, Ok(Ok(_)));
            if !has_recovered {
                return Err(database_is_down());
            }
        }
        Ok(self.outages())
    }

    /// Resolves once the writer's task has ended.
    pub(crate) fn stopped(&self) -> impl Future<Output = ()> + use<> {
        let queue = self.queue.clone();
        async move { queue.closed().await }
    }

    /// Commits what is queued, and stops.
    pub(crate) async fn close(&self) {
        let Some(writer) = self.writer.lock().take() else { return };
        if self.queue.send(Message::Stop).await.is_ok() {
            writer.await.ok();
        }
    }
}

struct Writer {
    store: Store,
    health: watch::Sender<Health>,
    metrics: Metrics,
}

impl Writer {
    async fn run(self, mut queue: mpsc::Receiver<Message>) {
        let mut messages = Vec::new();
        let mut next_heartbeat = Instant::now() + HEARTBEAT_INTERVAL;
        let mut events_since_heartbeat = 0;
        let mut is_very_busy = false;
        loop {
            if Instant::now() >= next_heartbeat {
                is_very_busy = events_since_heartbeat > VERY_BUSY_EVENTS;
                events_since_heartbeat = 0;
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
            if count >= BUSY_BATCH {
                wait_for_larger_batch(&queue, if is_very_busy { MAX_COMMIT_DELAY } else { COMMIT_DELAY_STEP }).await;
            }
        }
    }

    async fn heartbeat(&self) -> Result<(), StoreError> {
        let last = self.health.borrow().last_heartbeat();
        self.report(self.store.write_heartbeat(Some(last)).await?);
        Ok(())
    }

    fn report(&self, heartbeat: Heartbeat) {
        self.health.send_modify(|health| {
            health.heartbeat_at = heartbeat.at;
            if heartbeat.changed_outages.is_some() || heartbeat.database_start != health.database_start {
                health.interruptions += 1;
            }
            health.database_start = heartbeat.database_start;
            if let Some(ahead_ms) = heartbeat.skew.filter(|skew| (skew - health.skew).abs() > LOGGED_SKEW) {
                health.skew = ahead_ms;
                tracing::warn!(ahead_ms, "this machine's clock is off, or has stepped; games go by the database's");
            }
            if let Some(outages) = heartbeat.changed_outages {
                health.outages = Arc::new(outages);
            }
        });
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
