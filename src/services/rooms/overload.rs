//! Whether the server has more moves than it can carry.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use crate::support::time::Millis;

/// Past both of these, on average, new rooms would only slow the games that are running. Neither is enough alone: a
/// slow disk keeps a small class waiting long, and a large machine has many waiting briefly.
const MOST_WAITING: u64 = 500;
const LONGEST_WAIT_MS: u64 = 50;
const MEASURE_EVERY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct Strain {
    commands: AtomicU64,
    waited_ms: AtomicU64,
    lately: Mutex<Lately>,
}

#[derive(Default)]
struct Lately {
    waiting: u64,
    wait_ms: u64,
}

impl Strain {
    pub(super) fn count_wait(&self, wait: Millis) {
        self.commands.fetch_add(1, Relaxed);
        self.waited_ms.fetch_add(wait.max(0) as u64, Relaxed);
    }

    /// How many commands have lately been waiting at once.
    pub(crate) fn waiting(&self) -> u64 {
        self.lately.lock().waiting
    }

    pub(crate) fn is_too_high(&self) -> bool {
        let lately = self.lately.lock();
        lately.waiting > MOST_WAITING && lately.wait_ms > LONGEST_WAIT_MS
    }

    pub(super) async fn keep_measuring(&self) {
        loop {
            let began = Instant::now();
            sleep(MEASURE_EVERY).await;
            let (commands, waited_ms) = (self.commands.swap(0, Relaxed), self.waited_ms.swap(0, Relaxed));
            let mut lately = self.lately.lock();
            // Little's law: the waits that ended, over the time in which they did.
            lately.waiting = lately.waiting.midpoint(waited_ms / began.elapsed().as_millis() as u64);
            lately.wait_ms = lately.wait_ms.midpoint(waited_ms / commands.max(1));
        }
    }
}
