//! The end of the feed, which one task on each node reads for all who wait there.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
    time::Duration,
};

use tokio::{
    sync::{Notify, watch},
    time::{sleep, timeout},
};

use crate::{
    store::{FeedEntry, FeedPlace, Store, StoreError, database_is_down},
    wire::Problem,
};

pub(super) const ENTRIES_AT_ONCE: u32 = 1000;
const POLL_EVERY: Duration = Duration::from_millis(250);
/// While nobody waits, which only keeps the queue short.
const IDLE_POLL_EVERY: Duration = Duration::from_secs(5);
/// Lets many requests share one poll.
const SHORTEST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_POLL_WAIT: Duration = Duration::from_secs(10);

/// What the last poll that found anything added to the feed.
#[derive(Default)]
pub(super) struct Batch {
    after: FeedPlace,
    /// None if they were not read.
    entries: Option<Vec<FeedEntry>>,
    pub last: FeedPlace,
}

impl Batch {
    /// None if only the database can tell. An old batch won't do, since a match may have been taken down meanwhile.
    pub(super) fn entries_after(&self, place: FeedPlace, is_new: bool) -> Option<&[FeedEntry]> {
        if place == self.last {
            return Some(&[]);
        }
        self.entries.as_deref().filter(|_| is_new && place == self.after)
    }
}

#[derive(Default)]
pub(super) struct Latest {
    batch: watch::Sender<Arc<Batch>>,
    /// How many requests have asked for a poll, and how many of those have had one.
    asked: AtomicU64,
    answered: watch::Sender<u64>,
    is_asked: Notify,
}

impl Latest {
    /// Its first batch ends after every room that had ended before the call, on any node.
    pub(super) async fn follow(&self) -> Result<watch::Receiver<Arc<Batch>>, Problem> {
        let batches = self.batch.subscribe();
        let mut answered = self.answered.subscribe();
        let ticket = self.asked.fetch_add(1, SeqCst) + 1;
        self.is_asked.notify_one();
        let is_answered = timeout(LONGEST_POLL_WAIT, answered.wait_for(|answered| *answered >= ticket)).await.is_ok();
        if is_answered { Ok(batches) } else { Err(database_is_down()) }
    }

    pub(super) async fn keep_polling(self: Arc<Self>, store: Store) {
        loop {
            let asked = self.asked.load(SeqCst);
            // The journal reports a failing database, and the same rooms are still queued next time.
            if self.poll(&store).await.is_ok() {
                self.answered.send_replace(asked);
            }
            sleep(SHORTEST_PAUSE).await;
            let pause = if self.batch.receiver_count() > 0 { POLL_EVERY } else { IDLE_POLL_EVERY };
            timeout(pause - SHORTEST_PAUSE, self.is_asked.notified()).await.ok();
        }
    }

    async fn poll(&self, store: &Store) -> Result<(), StoreError> {
        let after = self.batch.borrow().last;
        let last = store.update_feed().await?;
        if last != after {
            let is_followed = self.batch.receiver_count() > 0;
            let entries = if is_followed { store.feed_after(after, ENTRIES_AT_ONCE).await? } else { None };
            self.batch.send_replace(Arc::new(Batch { after, entries, last }));
        }
        Ok(())
    }
}
