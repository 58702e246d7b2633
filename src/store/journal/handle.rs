//! [`Journal`], by which rooms queue their events and learn whether the database is up.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    sync::{mpsc, oneshot, watch},
    task::JoinHandle,
    time::timeout,
};

use super::{
    append::{Append, Appended},
    health::Health,
    writer::{Message, QueuedAppend, Writer},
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
/// For this long after a heartbeat the database counts as up, and the list of outages as complete.
const HEARTBEAT_VALID_FOR: Millis = SECOND;
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) type PendingAppend = oneshot::Receiver<Appended>;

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
        writer.health.send_modify(|health| health.record(heartbeat));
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

    /// Whether no other node has been seen lately. One that starts is seen at the next heartbeat.
    pub(crate) fn is_alone(&self) -> bool {
        self.health.borrow().is_alone()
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
