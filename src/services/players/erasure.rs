//! Who may delete themself, and erasing a player's own data. `services/deletion.rs` does the whole of a deletion.

use uuid::Uuid;

use super::{Identity, Players, name::ANONYMOUS};
use crate::{
    store::PlayerKind,
    wire::{Code, Problem},
};

impl Players {
    pub(crate) async fn check_may_delete_self(&self, caller: &Identity, password: Option<&str>) -> Result<(), Problem> {
        self.admit_own_attempt(caller)?;
        let id = caller.player.id;
        match (caller.kind, password) {
            (PlayerKind::Bot, _) => Err(Code::Forbidden.because("only its owner can delete a bot")),
            (PlayerKind::Account, None) => Err(Code::BadRequest.because("deleting an account needs its password")),
            (PlayerKind::Account, Some(password)) => self.confirm_password(id, password).await.map(drop),
            // Otherwise whoever glimpsed a card could put its pupil out for good.
            (PlayerKind::Pupil, _) if self.store.begin().await?.has_card_in_play(id).await? => Err(Code::Forbidden
                .because("a pupil can be deleted once the class's tournament is over")
                .with_cause("pupil_in_play")),
            _ => Ok(()),
        }
    }

    pub(crate) async fn erase(&self, player: Uuid) -> Result<(), Problem> {
        let (mut tx, _) = self.begin_change(player).await?;
        tx.erase_player(player, ANONYMOUS, self.store.now()).await?;
        self.commit_change(tx, player).await
    }
}
