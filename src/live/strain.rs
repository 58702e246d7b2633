//! Whether the server has more moves than it can carry.

use std::{
    sync::atomic::{AtomicI64, AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use tokio::time::{Instant, sleep};

use crate::time::Millis;

/// With more commands than this waiting on average, new rooms would only slow the games that are running. It is a count
/// and not a time, so that a slow disk under a small class is no overload.
const MOST_WAITING: u32 = 500;
const MEASURE_EVERY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct Strain {
    waited: AtomicI64,
    waiting: AtomicU32,
}

impl Strain {
    pub(super) fn count_wait(&self, wait: Millis) {
        self.waited.fetch_add(wait, Relaxed);
    }

    /// How many commands have lately been waiting at once.
    pub(crate) fn waiting(&self) -> u32 {
        self.waiting.load(Relaxed)
    }

    pub(crate) fn is_too_high(&self) -> bool {
        self.waiting() > MOST_WAITING
    }

    pub(super) async fn keep_measuring(&self) {
        loop {
            let began = Instant::now();
            sleep(MEASURE_EVERY).await;
            // Little's law: the waits that ended, over the time in which they did.
            let lately = self.waited.swap(0, Relaxed).max(0) as u128 / began.elapsed().as_millis();
            self.waiting.store((self.waiting() + lately as u32) / 2, Relaxed);
        }
    }
}
