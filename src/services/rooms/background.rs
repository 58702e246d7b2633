//! The background tasks of the rooms. Every node runs them all.

use std::time::Duration;

use tokio::time::sleep;

use super::Rooms;
use crate::support::background::BackgroundTasks;

const EVICT_EVERY: Duration = Duration::from_secs(1);

impl Rooms {
    pub(crate) fn spawn_tasks(&self, tasks: &mut BackgroundTasks) {
        tasks.spawn("room sweeper", self.clone().keep_sweeping());
        tasks.spawn("room eviction", self.clone().keep_evicting());
        tasks.spawn("room catch-up", self.clone().keep_catching_up());
        tasks.spawn("room hints", self.clone().keep_following_hints());
        tasks.spawn("presence broadcast", self.clone().keep_sending_presence());
        tasks.spawn("presence hints", self.clone().keep_receiving_presence());
        tasks.spawn("presence storage", self.clone().keep_storing_presence());
        let rooms = self.clone();
        tasks.spawn("overload meter", async move { rooms.overload.keep_measuring().await });
    }

    async fn keep_evicting(self) {
        loop {
            sleep(EVICT_EVERY).await;
            self.cache.evict_idle(self.now());
        }
    }
}
