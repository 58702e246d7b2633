//! The long polls that wait for a tournament's next change.

use std::collections::HashMap;

use parking_lot::Mutex;
use tokio::sync::watch;
use uuid::Uuid;

/// The version last heard of each tournament that someone waits on. It may be late, and after a restore it goes down.
#[derive(Default)]
pub(super) struct Followers(Mutex<HashMap<Uuid, watch::Sender<u32>>>);

impl Followers {
    pub(super) fn publish(&self, id: Uuid, version: u32) {
        if let Some(latest) = self.0.lock().get(&id) {
            latest.send_if_modified(|known| std::mem::replace(known, version) != version);
        }
    }

    pub(super) fn follow(&self, id: Uuid) -> watch::Receiver<u32> {
        self.0.lock().entry(id).or_default().subscribe()
    }

    pub(super) fn followed(&self) -> Vec<Uuid> {
        let mut all = self.0.lock();
        all.retain(|_, latest| !latest.is_closed());
        all.keys().copied().collect()
    }
}
