//! What changes to players do to tournaments. Every change of a tournament begins by settling who is absent.

use uuid::Uuid;

use super::Tournaments;
use crate::{
    services::player_changes::{Changed, Follower},
    wire::Problem,
};

const PLAYERS_PER_QUERY: usize = 200;

impl Follower for Tournaments {
    async fn on_player_changes(&self, changed: &Changed) -> Result<(), Problem> {
        for players in Vec::from_iter(changed.players.iter().copied()).chunks(PLAYERS_PER_QUERY) {
            for id in self.store.unfinished_tournaments_of(players).await? {
                self.store.touch_tournament(id).await?;
                // A damaged one must not hold up the rest. Its next change would do the same.
                self.settle_absences(id).await.ok();
            }
        }
        Ok(())
    }
}

impl Tournaments {
    pub(crate) async fn settle_absences(&self, id: Uuid) -> Result<(), Problem> {
        self.change(id, None, |_| Ok(())).await
    }
}
