//! The one writer. It gathers what all rooms have waiting into one transaction, so that one fsync covers it all, and
//! tries again until it knows what became of each event. It beats the heartbeat between commits, so that the time for
//! which moves can't be stored is exactly what counts as an outage.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{mpsc, oneshot, watch},
    task::JoinHandle,
    time::{Instant, sleep, timeout, timeout_at},
};

use crate::{
    domain::room::Outages,
    store::{Append, Store, StoreError, database_is_down},
    support::{
        metrics::Metrics,
        time::{Millis, SECOND},
    },
    wire::{Code, Problem},
};

/// A room has one event in flight, so this is a number of rooms.
const QUEUE: usize = 65_536;
const LARGEST_BATCH: usize = 2048;
/// A commit costs as much as dozens of events, so a busy server lets more of them gather. A quiet one never waits.
const BUSY_BATCH: usize = 8;
const GATHERING_STEP: Duration = Duration::from_millis(2);
/// Past this many events between two beats, which is 6,000 a second, it saves more and waits for several steps.
const VERY_BUSY: usize = 2400;
const LONGEST_GATHERING: Duration = Duration::from_millis(20);
const BEAT_EVERY: Duration = Duration::from_millis(400);
/// A time can be judged if a beat came at most this long before it: any later outage is under way, not missed.
const BEAT_COVERS: Millis = SECOND;
const BEAT_WAIT: Duration = Duration::from_secs(2);
const RETRY_AFTER: Duration = Duration::from_millis(100);

/// What became of an append: true if it is on disk, false if another event has its place.
pub(crate) type Receipt = oneshot::Receiver<bool>;

/// None asks the writer to stop.
type Order = Option<(Append, oneshot::Sender<bool>)>;

pub(crate) struct Journal {
    queue: mpsc::Sender<Order>,
    pulse: watch::Receiver<Pulse>,
    writer: parking_lot::Mutex<Option<JoinHandle<()>>>,
}

#[derive(Default)]
struct Pulse {
    at: Millis,
    outages: Arc<Outages>,
}

impl Journal {
    /// Returns after the first beat, which records how long the server was down.
    pub(crate) async fn start(store: &Store, metrics: Metrics) -> Result<Journal, StoreError> {
        let ((queue, orders), (pulse_sender, pulse)) = (mpsc::channel(QUEUE), watch::channel(Pulse::default()));
        let writer = Writer { store: store.for_journal(), pulse: pulse_sender, metrics };
        writer.beat().await?;
        Ok(Journal { queue, pulse, writer: Some(tokio::spawn(writer.run(orders))).into() })
    }

    pub(crate) fn append(&self, append: Append) -> Result<Receipt, Problem> {
        let (answer, receipt) = oneshot::channel();
        let queued = self.queue.try_send(Some((append, answer)));
        queued.map(|()| receipt).map_err(|_| Code::Unavailable.because("the server is too busy, or is stopping"))
    }

    /// The outages known so far.
    pub(crate) fn outages(&self) -> Arc<Outages> {
        self.pulse.borrow().outages.clone()
    }

    /// Every outage up to `now`, or a refusal if one is under way.
    pub(crate) async fn outages_until(&self, now: Millis) -> Result<Arc<Outages>, Problem> {
        let covers = |pulse: &Pulse| pulse.at + BEAT_COVERS >= now;
        if !covers(&self.pulse.borrow()) {
            let mut pulse = self.pulse.clone();
            timeout(BEAT_WAIT, pulse.wait_for(covers)).await.ok().and_then(Result::ok).ok_or_else(database_is_down)?;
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
        let writer = self.writer.lock().take();
        if let (Some(writer), Ok(())) = (writer, self.queue.send(None).await) {
            writer.await.ok();
        }
    }
}

struct Writer {
    store: Store,
    pulse: watch::Sender<Pulse>,
    metrics: Metrics,
}

impl Writer {
    async fn run(self, mut queue: mpsc::Receiver<Order>) {
        let (mut orders, mut next_beat) = (Vec::new(), Instant::now() + BEAT_EVERY);
        let (mut since_beat, mut is_very_busy) = (0, false);
        loop {
            if Instant::now() >= next_beat {
                is_very_busy = std::mem::take(&mut since_beat) > VERY_BUSY;
                next_beat = Instant::now() + BEAT_EVERY;
                self.until_it_works(|_| self.beat()).await;
            }
            let Ok(count) = timeout_at(next_beat, queue.recv_many(&mut orders, LARGEST_BATCH)).await else { continue };
            let must_stop = count == 0 || orders.iter().any(Option::is_none);
            self.commit(orders.drain(..).flatten().collect()).await;
            if must_stop {
                return;
            }
            since_beat += count;
            if count >= BUSY_BATCH {
                gather(&queue, if is_very_busy { LONGEST_GATHERING } else { GATHERING_STEP }).await;
            }
        }
    }

    async fn beat(&self) -> Result<(), StoreError> {
        let known_end = self.pulse.borrow().outages.last_end();
        let (at, outages) = self.store.beat(known_end).await?;

        self.pulse.send_modify(|pulse| {
            pulse.at = at;
            pulse.outages = outages.map_or_else(|| pulse.outages.clone(), Arc::new);
        });
        Ok(())
    }

    async fn commit(&self, mut batch: Vec<(Append, oneshot::Sender<bool>)>) {
        if batch.is_empty() {
            return;
        }
        // Nodes that take rooms in one order can't deadlock over them.
        batch.sort_unstable_by_key(|(append, _)| append.room);
        let (appends, started) = (batch.iter().map(|(append, _)| append).collect::<Vec<_>>(), Instant::now());
        match self.until_it_works(|is_retry| self.write(&appends, is_retry)).await {
            Some(stored) => {
                self.metrics.count_commit(batch.len(), started.elapsed());
                for ((_, answer), stored) in batch.into_iter().zip(stored) {
                    answer.send(stored).ok();
                }
            }
            None if batch.len() == 1 => {}
            // One event that the database refuses must not take the others with it.
            None => {
                for order in batch {
                    Box::pin(self.commit(vec![order])).await;
                }
            }
        }
    }

    async fn write(&self, appends: &[&Append], is_retry: bool) -> Result<Vec<bool>, StoreError> {
        if self.store.append_all(appends).await? {
            return Ok(vec![true; appends.len()]);
        }
        // Some place is taken, by another node or by an earlier try of this batch. Find out which.
        let (mut tx, mut stored, mut inserted) = (self.store.begin().await?, Vec::new(), Vec::new());
        for append in appends {
            let is_new = tx.insert_events(&[append]).await?;
            inserted.extend(is_new.then_some(*append));
            // On a first try, even the very same event is another node's: two sweepers can meet in one millisecond.
            stored.push(is_new || (is_retry && tx.holds(append).await?));
        }
        tx.write_effects(&inserted).await?;
        tx.commit().await.map(|()| stored)
    }

    /// `attempt` is told whether it has failed before. None if the database refuses the data itself, which no retry would mend.
    async fn until_it_works<T, F>(&self, attempt: impl Fn(bool) -> F) -> Option<T>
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
                Err(error) if is_refusal(&error) => {
                    tracing::error!(%error, "the database refused a commit");
                    return None;
                }
                Err(error) if !has_failed => tracing::warn!(%error, "a commit failed; trying again until it works"),
                Err(_) => {}
            }
            has_failed = true;
            self.metrics.failed_commits.inc();
            sleep(RETRY_AFTER).await;
        }
    }
}

/// Ends early after two steps with no event: then all who might send one are waiting already.
async fn gather(queue: &mpsc::Receiver<Order>, longest: Duration) {
    let (until, mut counts) = (Instant::now() + longest, [usize::MAX; 2]);
    while Instant::now() < until && counts[0] != queue.len() && queue.len() < LARGEST_BATCH {
        counts = [counts[1], queue.len()];
        sleep(GATHERING_STEP).await;
    }
}

fn is_refusal(error: &StoreError) -> bool {
    match error {
        StoreError::Sql(sqlx::Error::Database(error)) => {
            let is_bad_postgres_data = error.code().is_some_and(|code| code.len() == 5 && code.starts_with("22"));
            error.kind() != sqlx::error::ErrorKind::Other || is_bad_postgres_data
        }
        StoreError::Sql(sqlx::Error::ColumnDecode { .. }) | StoreError::Unknown(_) | StoreError::Unreadable { .. } => {
            true
        }
        _ => false,
    }
}
