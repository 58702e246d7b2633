//! The threads on which tables are computed, written and read.

use anyhow::Context;
use tokio::sync::oneshot;

use crate::support::worker_pool::{cores, lower_priority};

const MOST_THREADS: usize = 8;

/// A core is left for games, since not every system gives a thread a priority of its own. But one thread of two would
/// take longer than a review waits.
pub(super) fn threads_for_computing() -> usize {
    (cores() - 1).clamp(2, MOST_THREADS).min(cores())
}

/// Runs `work`, and whatever it hands to rayon, on new threads. Nothing waits for them when the server stops.
pub(super) async fn at_low_priority<T: Send + 'static>(
    threads: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> anyhow::Result<T> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .thread_name(|_| "table builds".to_owned())
        .start_handler(|_| lower_priority())
        // Without a handler, a panic would abort the process.
        .panic_handler(|_| ())
        .build()?;
    let (reply, answer) = oneshot::channel();
    pool.spawn(move || drop(reply.send(work())));
    answer.await.context("its thread has failed")
}
