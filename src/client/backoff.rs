use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::Error;

const FIRST: Duration = Duration::from_millis(200);
const LONGEST: Duration = Duration::from_secs(3);

/// Pauses that double, drawn by lot so that a crowd which was dropped together doesn't return together.
#[derive(Default)]
pub(super) struct Backoff {
    last_ceiling: Duration,
}

impl Backoff {
    pub(super) fn pause(&mut self, at_least: Duration) -> Duration {
        self.last_ceiling = (self.last_ceiling * 2).clamp(FIRST, LONGEST);
        at_least + self.last_ceiling.mul_f64(rand::random_range(0.25..1.0))
    }
}

/// Repeats an attempt until it works, fails for good, or would have to wait past `patience`.
pub(super) async fn retry<T, F>(patience: Duration, mut attempt: impl FnMut() -> F) -> Result<T, Error>
where
    F: Future<Output = Result<T, Error>>,
{
    let (began, mut backoff) = (Instant::now(), Backoff::default());
    loop {
        // Boxed, so that a task which once made a call doesn't carry the room for it for ever.
        let error = match Box::pin(attempt()).await {
            Ok(answer) => return Ok(answer),
            Err(error) => error,
        };
        match error.retry_after().map(|at_least| backoff.pause(at_least)) {
            Some(pause) if began.elapsed() + pause <= patience => sleep(pause).await,
            _ => return Err(error),
        }
    }
}
