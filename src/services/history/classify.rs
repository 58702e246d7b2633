//! Indexes the matches that an earlier release has stored by their category and tournament, newest first.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::History;
use crate::support::background::BackgroundTasks;

/// How long the start of a server may be held up. A larger history is finished while it serves.
const AT_START: Duration = Duration::from_secs(5);
/// So that a failure is tried again.
const CHECK_EVERY: Duration = Duration::from_secs(60);

impl History {
    pub(crate) async fn start_classifying(&self, tasks: &mut BackgroundTasks) {
        let deadline = Instant::now() + AT_START;
        while self.classify_some().await && Instant::now() < deadline {}
        tasks.spawn("classifying matches", self.clone().keep_classifying());
    }

    async fn keep_classifying(self) {
        loop {
            let began = Instant::now();
            let has_more = self.classify_some().await;
            // Leaves the database to others for most of the time.
            sleep(if has_more { 2 * began.elapsed() } else { CHECK_EVERY }).await;
        }
    }

    /// False once none is left, and after a failure.
    async fn classify_some(&self) -> bool {
        let classified = self.store.classify_some_matches().await;
        classified
            .inspect_err(|error| tracing::warn!(%error, "can't index older matches for the filters"))
            .is_ok_and(|count| count > 0)
    }
}
