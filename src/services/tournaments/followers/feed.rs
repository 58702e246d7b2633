//! One tournament's latest snapshot on this node, and who is connected to it.

use std::{
    collections::HashSet,
    sync::{Arc, atomic::AtomicBool},
    time::Instant,
};

use parking_lot::Mutex;
use tokio::sync::watch;
use uuid::Uuid;

use super::{pages::OpenPages, snapshot::Snapshot};
use crate::{store::Store, support::heavy_reads::HeavyReads, wire::Problem};

pub(super) struct Feed {
    pub id: Uuid,
    /// None before the first check, and when there is no such tournament.
    pub latest: watch::Sender<Option<Arc<Snapshot>>>,
    last_check: tokio::sync::Mutex<Option<Check>>,
    /// The database may hold something newer than `latest`.
    pub is_due: AtomicBool,
    pub used_at: Mutex<Instant>,
    pub pages: OpenPages,
    /// On all nodes.
    pub connected: watch::Sender<Arc<HashSet<Uuid>>>,
}

struct Check {
    began: Instant,
    outcome: Result<(), Problem>,
}

impl Feed {
    pub(super) fn new(id: Uuid) -> Feed {
        Feed {
            id,
            latest: watch::Sender::default(),
            last_check: tokio::sync::Mutex::default(),
            is_due: AtomicBool::new(false),
            used_at: Mutex::new(Instant::now()),
            pages: OpenPages::default(),
            connected: watch::Sender::default(),
        }
    }

    pub(super) fn snapshot(&self) -> Option<Arc<Snapshot>> {
        self.latest.borrow().clone()
    }

    /// Whether a socket or a long poll waits for its changes.
    pub(super) fn is_followed(&self) -> bool {
        !self.latest.is_closed()
    }

    /// Makes `latest` hold all that was committed before `since`. Callers who come together share one check. It
    /// must be called in a turn of `views`.
    pub(super) async fn catch_up(&self, since: Instant, store: &Store, views: &HeavyReads) -> Result<(), Problem> {
        let mut last_check = self.last_check.lock().await;
        if let Some(check) = last_check.as_ref().filter(|check| check.began > since) {
            return check.outcome.clone();
        }
        let began = Instant::now();
        let outcome = self.check(store, views).await;
        *last_check = Some(Check { began, outcome: outcome.clone() });
        outcome
    }

    async fn check(&self, store: &Store, views: &HeavyReads) -> Result<(), Problem> {
        // The stamp is read first, so a change in between costs one more build, and is never missed.
        let stamp = store.tournament_stamps(vec![self.id]).await?.remove(&self.id);
        if stamp == self.snapshot().map(|snapshot| snapshot.stamp) {
            return Ok(());
        }
        let snapshot = match stamp.zip(store.tournament(self.id).await?) {
            Some((stamp, tournament)) => {
                let now = store.now();
                let calendar = store.calendar();
                let build = move || Snapshot::new(tournament.view(now, &calendar), stamp, now);
                Some(Arc::new(views.compute(build).await?))
            }
            None => None,
        };
        self.latest.send_replace(snapshot);
        Ok(())
    }
}
