//! Deleting a player. Their matches stay, under a name that says nothing.

use uuid::Uuid;

use super::{Identity, Players, name::ANONYMOUS};
use crate::{
    live::Rooms,
    store::{Kind, RoomList},
    wire::{Code, Command, Problem},
};

impl Players {
    /// An account's bots go with it.
    pub(crate) async fn delete(&self, rooms: &Rooms, caller: &Identity, password: Option<&str>) -> Result<(), Problem> {
        let id = caller.player.id;
        match (caller.kind, password) {
            (Kind::Bot, _) => return Err(Code::Forbidden.because("only its owner can delete a bot")),
            (Kind::Account, None) => return Err(Code::BadRequest.because("deleting an account needs its password")),
            (Kind::Account, Some(password)) => drop(self.confirm_password(id, password).await?),
            _ => {}
        }
        for bot in self.store.bots_of(id).await? {
            self.erase(rooms, bot.player.id).await?;
        }
        self.erase(rooms, id).await
    }

    pub(crate) async fn delete_bot(&self, rooms: &Rooms, owner: Uuid, bot: Uuid) -> Result<(), Problem> {
        self.check_owns(owner, bot).await?;
        self.erase(rooms, bot).await
    }

    /// Games end first, so that nobody waits for the player, and an opponent's win is still rated.
    async fn erase(&self, rooms: &Rooms, player: Uuid) -> Result<(), Problem> {
        for id in self.store.unfinished(RoomList::Of(player), None, u32::MAX).await? {
            let Some(seat) = rooms.room(id).await?.seat_of(player) else { continue };
            if rooms.act(id, seat, &Command::Abort).await.is_err() {
                let resigned = rooms.act(id, seat, &Command::Resign).await;
                resigned.or_else(|problem| if problem.code == Code::NotPlaying { Ok(()) } else { Err(problem) })?;
            }
        }
        let (mut tx, _) = self.begin_change(player).await?;
        tx.erase_player(player, ANONYMOUS, self.store.now()).await?;
        self.commit_change(tx, player).await
    }
}
