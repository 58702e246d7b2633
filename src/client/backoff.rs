//! Retries with exponential backoff and jitter.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::Error;

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);

/// Pauses that double, with jitter, so that clients which were dropped together don't all reconnect at once.
#[derive(Default)]
pub(super) struct Backoff {
    last_ceiling: Duration,
}

impl Backoff {
    pub(super) fn pause(&mut self, min_pause: Duration) -> Duration {
        self.last_ceiling = (self.last_ceiling * 2).clamp(FIRST_PAUSE, LONGEST_PAUSE);
        min_pause + self.last_ceiling.mul_f64(rand::random_range(0.25..1.0))
    }
}

/// Repeats an attempt until it works, fails for good, or would have to wait past `patience`.
pub(super) async fn retry<T, F>(patience: Duration, mut attempt: impl FnMut() -> F) -> Result<T, Error>
where
    F: Future<Output = Result<T, Error>>,
{
    let began = Instant::now();
    let mut backoff = Backoff::default();
    loop {
        // Boxed, so that the attempt's large future doesn't add to the size of a long-lived task.
        let error = match Box::pin(attempt()).await {
            Ok(answer) => return Ok(answer),
            Err(error) => error,
        };
        match error.retry_after().map(|min_pause| backoff.pause(min_pause)) {
            Some(pause) if began.elapsed() + pause <= patience => sleep(pause).await,
            _ => return Err(error),
        }
    }
}
