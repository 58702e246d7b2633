//! Records results and begins rounds. It asks the database what is due, so a restart is nothing special, and two
//! last games that end together on two nodes are both seen.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::{FutureExt, StreamExt, stream};
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};
use uuid::Uuid;

use super::Tournaments;
use crate::{
    domain::room::Room,
    rules::{Outcome, Reason},
    services::rooms::{Observer, RoomChange, Rooms},
    support::background::BackgroundTasks,
    wire::Problem,
};

const SWEEP_EVERY: Duration = Duration::from_millis(500);
/// Lets the results of games that end together share a commit.
const BATCH_WAIT: Duration = Duration::from_millis(50);
const ADVANCED_AT_ONCE: usize = 4;

/// Wakes the sweeper early. Without this it would find the result at its next sweep.
struct GameEnded(Arc<Notify>);

impl Observer for GameEnded {
    fn on_change(&self, _: &Rooms, room: &Room, change: RoomChange) {
        if room.settings.tournament.is_some() && room.result.is_some() && matches!(change, RoomChange::Committed) {
            self.0.notify_one();
        }
    }
}

impl Tournaments {
    pub(crate) fn observer(&self) -> Box<dyn Observer> {
        Box::new(GameEnded(self.game_ended.clone()))
    }

    pub(crate) fn spawn_tasks(self: &Arc<Self>, tasks: &mut BackgroundTasks) {
        tasks.spawn("tournament sweeper", self.clone().keep_sweeping());
        self.followers.spawn_tasks(tasks);
    }

    async fn keep_sweeping(self: Arc<Self>) {
        loop {
            // Whatever fails is still due next time.
            let due = self.store.tournaments_due(self.store.now()).await.unwrap_or_default();
            let advance = |(id, ended)| self.record_results(id, ended).map(drop);
            stream::iter(due).for_each_concurrent(ADVANCED_AT_ONCE, advance).await;
            timeout(SWEEP_EVERY, self.game_ended.notified()).await.ok();
            sleep(BATCH_WAIT).await;
        }
    }

    /// The results of those of these rooms that have ended.
    pub(super) async fn results_of(&self, ids: &[Uuid]) -> Result<HashMap<Uuid, Outcome>, Problem> {
        let mut results = HashMap::new();
        for (&id, room) in ids.iter().zip(self.store.rooms(ids).await?) {
            let result = match room.as_ref().map(|room| room.result) {
                Ok(Some(result)) => Some(result),
                _ if self.store.is_unfinished(id).await? => None,
                Ok(None) => self.indexed_result(id).await?,
                // Nothing is left of it, and the round must end.
                Err(_) => self.indexed_result(id).await?.or(Some(Outcome::no_winner(Reason::Aborted))),
            };
            results.extend(result.map(|result| (id, result)));
        }
        Ok(results)
    }

    /// For a room whose log is damaged.
    async fn indexed_result(&self, id: Uuid) -> Result<Option<Outcome>, Problem> {
        let indexed = self.store.indexed_matches(id).await?.pop();
        let unknown = || self.store.report_unreadable(id, "its result is damaged, or needs a newer Melonpit").into();
        indexed.map(|indexed| indexed.result.ok_or_else(unknown)).transpose()
    }

    /// Takes in the results of those of these rooms that have ended, and does whatever else is due.
    pub(super) async fn record_results(&self, id: Uuid, ended: Vec<Uuid>) -> Result<(), Problem> {
        let results = self.results_of(&ended).await?;
        self.change(id, None, |tournament| {
            tournament.record(&results);
            Ok(())
        })
        .await
    }
}
