//! Waiting for a tournament's next change.

use std::{collections::HashMap, time::Duration};

use parking_lot::Mutex;
use tokio::{sync::watch, time::sleep};
use uuid::Uuid;

use super::{Tournaments, no_such_tournament};
use crate::wire::Problem;

/// Under the idle timeout of proxies, and of our own page.
const LONGEST_WAIT: Duration = Duration::from_secs(15);
/// For changes made elsewhere: by other nodes, and by cards.
const CHECK_EVERY: Duration = Duration::from_millis(500);
const CHECKED_AT_ONCE: usize = 1000;

/// The latest known version of each tournament that someone waits on.
#[derive(Default)]
pub(super) struct Followers(Mutex<HashMap<Uuid, watch::Sender<u32>>>);

impl Followers {
    pub(super) fn tell(&self, id: Uuid, version: u32) {
        if let Some(latest) = self.0.lock().get(&id) {
            latest.send_if_modified(|known| std::mem::replace(known, version.max(*known)) < version);
        }
    }

    fn follow(&self, id: Uuid) -> watch::Receiver<u32> {
        self.0.lock().entry(id).or_default().subscribe()
    }

    fn followed(&self) -> Vec<Uuid> {
        let mut all = self.0.lock();
        all.retain(|_, latest| !latest.is_closed());
        all.keys().copied().collect()
    }
}

impl Tournaments {
    /// False if the version has not passed `after` in good time.
    pub(crate) async fn wait_for_change(&self, id: Uuid, after: u32) -> Result<bool, Problem> {
        let mut latest = self.0.followers.follow(id);
        let (_, version) = self.0.store.tournament_versions([id]).await?.pop().ok_or_else(|| no_such_tournament(id))?;
        self.0.followers.tell(id, version);
        Ok(tokio::time::timeout(LONGEST_WAIT, latest.wait_for(|&version| version > after)).await.is_ok())
    }

    pub(super) async fn keep_followers_informed(&self) {
        loop {
            sleep(CHECK_EVERY).await;
            for ids in self.0.followers.followed().chunks(CHECKED_AT_ONCE) {
                let versions = self.0.store.tournament_versions(ids.to_vec()).await.unwrap_or_default();
                versions.into_iter().for_each(|(id, version)| self.0.followers.tell(id, version));
            }
        }
    }
}
