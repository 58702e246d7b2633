//! Takes in results and begins rounds. It asks the database what is due, so a restart is nothing special, and two
//! last games that end together on two nodes are both seen.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};
use uuid::Uuid;

use super::Tournaments;
use crate::{
    domain::room::Room,
    rules::Outcome,
    services::rooms::{News, Observer, Rooms},
    wire::Problem,
};

const SWEEP_EVERY: Duration = Duration::from_millis(500);
/// Lets the results of games that end together share a commit.
const GATHER: Duration = Duration::from_millis(50);
const TENDED_AT_ONCE: usize = 4;

/// Hurries the sweeper, which would get there without it.
struct GameEnded(Arc<Notify>);

impl Observer for GameEnded {
    fn notice(&self, _: &Rooms, room: &Room, news: News) {
        if room.settings.tournament.is_some() && room.result.is_some() && matches!(news, News::Committed) {
            self.0.notify_one();
        }
    }
}

impl Tournaments {
    pub(crate) fn observer(&self) -> Box<dyn Observer> {
        Box::new(GameEnded(self.0.game_ended.clone()))
    }

    /// Runs until it is dropped.
    pub(crate) async fn sweep(self) {
        tokio::join!(self.keep_tending(), self.keep_followers_informed());
    }

    async fn keep_tending(&self) {
        loop {
            // Whatever fails is still due next time.
            let due = self.0.store.tournaments_due(self.0.store.now()).await.unwrap_or_default();
            let tend = |(id, ended)| async move { drop(self.tend(id, ended).await) };
            stream::iter(due).for_each_concurrent(TENDED_AT_ONCE, tend).await;
            timeout(SWEEP_EVERY, self.0.game_ended.notified()).await.ok();
            sleep(GATHER).await;
        }
    }

    pub(super) async fn results_of(&self, rooms: &[Uuid]) -> Result<HashMap<Uuid, Outcome>, Problem> {
        let rooms = if rooms.is_empty() { Vec::new() } else { self.0.store.rooms(rooms).await? };
        Ok(rooms.into_iter().flatten().filter_map(|room| Some((room.id, room.result?))).collect())
    }

    async fn tend(&self, id: Uuid, ended: Vec<Uuid>) -> Result<(), Problem> {
        let results = self.results_of(&ended).await?;
        self.change(id, None, |tournament| {
            tournament.record(&results);
            Ok(())
        })
        .await
    }
}
