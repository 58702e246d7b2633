//! The state that all the tasks of a run share, and their schedules.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::{sync::Semaphore, time::Instant};
use tokio_util::sync::CancellationToken;

use super::metrics::Metrics;

/// How long to wait for a server that is still starting.
pub(super) const START_WAIT: Duration = Duration::from_secs(3);
/// How many pairs of players or spectators connect at once, so that the run doesn't begin with a spike.
const MOST_CONNECTING: usize = 64;

pub(super) struct RunContext {
    /// The time between moves in each game.
    pub interval: Duration,
    pub connecting: Semaphore,
    pub metrics: Metrics,
    /// The tokens of each pair's guests, for reuse by pairs that are refused guests of their own.
    pub guest_tokens: Mutex<Vec<[String; 2]>>,
    pub stop: CancellationToken,
}

impl RunContext {
    pub(super) fn new(interval: Duration) -> RunContext {
        RunContext {
            interval,
            connecting: Semaphore::new(MOST_CONNECTING),
            metrics: Metrics::new(),
            guest_tokens: Mutex::default(),
            stop: CancellationToken::new(),
        }
    }
}

/// The first slot from now on, of a schedule that has one each `pace` from `first`.
pub(super) fn next_slot(first: Instant, pace: Duration) -> Instant {
    first + pace.mul_f64(first.elapsed().as_nanos().div_ceil(pace.as_nanos()) as f64)
}
