//! Deleting a player, which reaches across features. Their matches stay, as those of "Anonymous".

use std::sync::Arc;

use uuid::Uuid;

use super::{
    players::{Identity, Players},
    rooms::Rooms,
    tournaments::Tournaments,
};
use crate::wire::Problem;

pub(crate) struct Deletions {
    players: Arc<Players>,
    tournaments: Arc<Tournaments>,
    rooms: Rooms,
}

impl Deletions {
    pub(crate) fn new(players: Arc<Players>, tournaments: Arc<Tournaments>, rooms: Rooms) -> Deletions {
        Deletions { players, tournaments, rooms }
    }

    /// An account's bots go with it.
    pub(crate) async fn delete_self(&self, caller: &Identity, password: Option<&str>) -> Result<(), Problem> {
        self.players.check_may_delete_self(caller, password).await?;
        for bot in self.players.bots_of(caller.player.id).await?.bots {
            self.delete(bot.player.id).await?;
        }
        self.delete(caller.player.id).await
    }

    pub(crate) async fn delete_bot(&self, owner: Uuid, bot: Uuid) -> Result<(), Problem> {
        self.players.check_owns(owner, bot).await?;
        self.delete(bot).await
    }

    /// Tournaments go first, so that no further round pairs the player. Games end before the player is erased, so that
    /// an opponent's win is still rated.
    async fn delete(&self, player: Uuid) -> Result<(), Problem> {
        self.tournaments.remove_player(player).await?;
        self.rooms.give_up_games(player).await?;
        self.players.erase(player).await
    }
}
