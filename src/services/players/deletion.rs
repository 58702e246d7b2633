//! Deleting a player. Their matches stay, under a name that says nothing.

use uuid::Uuid;

use super::{Identity, Players, name::ANONYMOUS};
use crate::{
    services::rooms::Rooms,
    store::{PlayerKind, RoomList},
    wire::{Code, Command, Problem},
};

impl Players {
    /// Checks that the caller may be deleted, and gives the players to erase: an account's bots go with it.
    pub(crate) async fn allow_deletion(&self, caller: &Identity, password: Option<&str>) -> Result<Vec<Uuid>, Problem> {
        let id = caller.player.id;
        match (caller.kind, password) {
            (PlayerKind::Bot, _) => return Err(Code::Forbidden.because("only its owner can delete a bot")),
            (PlayerKind::Account, None) => {
                return Err(Code::BadRequest.because("deleting an account needs its password"));
            }
            (PlayerKind::Account, Some(password)) => drop(self.confirm_password(id, password).await?),
            // Otherwise whoever glimpsed a card could put its pupil out for good.
            (PlayerKind::Pupil, _) if self.store.begin().await?.has_card_in_play(id).await? => {
                return Err(Code::Forbidden.because("a pupil can be deleted once the class's tournament is over"));
            }
            _ => {}
        }
        Ok(self.store.bots_of(id).await?.into_iter().map(|bot| bot.player.id).chain([id]).collect())
    }

    /// Games end first, so that nobody waits for the player, and an opponent's win is still rated.
    pub(crate) async fn erase(&self, rooms: &Rooms, player: Uuid) -> Result<(), Problem> {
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
