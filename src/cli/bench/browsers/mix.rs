//! The state that all the browsers of a run share, and the timing of their requests.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use futures_util::FutureExt;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    link::Network,
    push_service::PushService,
    shares::Shares,
    tally::{Counted, Tally},
};
use crate::{
    cli::bench::{context::RunContext, request_kind::Kind, summary::Requests},
    wire::Clock,
};

/// Longer than the server takes to refuse anything.
const ANSWER_WAIT: Duration = Duration::from_secs(30);
/// A request that has waited for less than this when the run ends is left out. No kind should take longer.
const LONGEST_USUAL_WAIT: Duration = Duration::from_secs(7);

pub(in crate::cli::bench) struct Mix {
    pub(super) run: Arc<RunContext>,
    pub(super) network: Network,
    pub(super) pushes: Option<Arc<PushService>>,
    /// Of every live game.
    pub(super) clock: Clock,
    pub(super) shares: Shares,
    pub(super) tally: Tally,
    /// Friends wait for this, so that the rush of arrivals leaves no late games behind.
    pub(super) all_have_arrived: CancellationToken,
    tasks: TaskTracker,
}

/// Counts a request as unanswered if the end of the run cuts it off.
struct Waiting<'a> {
    mix: &'a Mix,
    /// None once the request has ended.
    kind: Option<Kind>,
    due: Instant,
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        if let Some(kind) = self.kind
            && self.mix.run.stop.is_cancelled()
            && self.due.elapsed() > LONGEST_USUAL_WAIT
        {
            self.mix.tally.unanswered(kind, self.due.elapsed());
        }
    }
}

impl Mix {
    pub(super) fn new(run: Arc<RunContext>, network: Network, pushes: Option<Arc<PushService>>, clock: Clock) -> Mix {
        Mix {
            run,
            network,
            pushes,
            clock,
            shares: Shares::default(),
            tally: Tally::default(),
            all_have_arrived: CancellationToken::new(),
            tasks: TaskTracker::new(),
        }
    }

    /// The task ends with the run. What it gives is dropped: its faults are in the tally.
    pub(super) fn spawn<T: Send + 'static>(&self, task: impl Future<Output = T> + Send + 'static) {
        // A child, so that thousands of tasks don't share one token's lock.
        let stop = self.run.stop.child_token();
        let task = task.map(drop).boxed();
        self.tasks.spawn(stop.run_until_cancelled_owned(task));
    }

    /// Counts a request, and times it from when it was `due`, however late it began.
    pub(super) async fn timed<T>(
        &self,
        kind: Kind,
        due: Instant,
        request: impl Future<Output = anyhow::Result<T>>,
    ) -> Result<T, Counted> {
        let mut waiting = Waiting { mix: self, kind: Some(kind), due };
        let outcome = timeout_at(due.max(Instant::now()) + ANSWER_WAIT, request).await;
        waiting.kind.take();
        match outcome {
            Ok(Ok(answer)) => {
                self.tally.answered(kind, due.elapsed());
                Ok(answer)
            }
            // Thousands of sockets are closing, which is no part of the measurement.
            _ if self.run.stop.is_cancelled() => Err(Counted),
            Ok(Err(error)) => Err(self.tally.fault(kind, &error)),
            Err(_) => {
                self.tally.unanswered(kind, due.elapsed());
                Err(Counted)
            }
        }
    }

    /// Before players begin again after a fault.
    pub(super) async fn pause(&self) {
        sleep(Duration::from_millis(rand::random_range(500..1500))).await;
    }

    pub(in crate::cli::bench) fn begin_measuring(&self) {
        self.tally.restart();
        self.shares.restart();
        self.all_have_arrived.cancel();
    }

    pub(in crate::cli::bench) fn progress(&self) -> String {
        self.tally.progress()
    }

    /// Waits for the browsers of a run that has been stopped.
    pub(in crate::cli::bench) async fn report(&self) -> BTreeMap<Kind, Requests> {
        self.tasks.close();
        self.tasks.wait().await;
        self.tally.report()
    }
}
