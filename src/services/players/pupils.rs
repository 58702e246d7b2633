//! When a pupil may stop being one, by making an account or deleting themself.

use uuid::Uuid;

use crate::{
    store::Tx,
    support::time::Millis,
    wire::{Code, Problem},
};

/// Refuses while the teacher needs the pupil: otherwise whoever glimpsed a card could take its place, or put its pupil
/// out, for good. Call it with the player locked, and before their name changes, since lists and standings keep it.
pub(super) async fn release_pupil(tx: &mut Tx, player: Uuid, now: Millis) -> Result<(), Problem> {
    match tx.pupil_class(player).await? {
        Some(listing) if listing.class.archived => Ok(tx.mark_pupil_left(player, now).await?),
        Some(_) => Err(Code::Forbidden
            .because("a pupil can make an account, or be deleted, once their class is archived")
            .with_cause("pupil_in_class")),
        None if tx.has_card_in_play(player).await? => Err(Code::Forbidden
            .because("a pupil can make an account, or be deleted, once the class's tournament is over")
            .with_cause("pupil_in_play")),
        None => Ok(tx.keep_pupil_name(player, now).await?),
    }
}
