//! The pace of the lobby's background tasks, which poll the database for what time or another node has done.

use std::time::Duration;

use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};

use crate::support::time::{Millis, SECOND};

pub(super) const POLL_EVERY: Duration = Duration::from_millis(500);
/// Each poll looks this far back, which is longer than a change takes from its timestamp to its commit.
pub(super) const OVERLAP: Millis = 5 * SECOND;

/// Waits until the next poll is due, or `wake` asks for it sooner. The short sleep lets many such requests share one.
pub(super) async fn next_poll(wake: &Notify) {
    sleep(POLL_EVERY / 20).await;
    timeout(POLL_EVERY, wake.notified()).await.ok();
}
