//! Who may ask the engine about a position.

use uuid::Uuid;

use super::Analyses;
use crate::{
    domain::room::RoomListing,
    wire::{Code, Problem},
};

impl Analyses {
    /// Every analysis and review passes here first. A caller with no token can't be told from anyone else.
    pub(super) async fn admit(&self, caller: Option<Uuid>) -> Result<(), Problem> {
        if !self.settings.current().analysis {
            return Err(Code::Forbidden.because("the host has turned analysis off").with_cause("analysis_off"));
        }
        let Some(player) = caller else { return Ok(()) };
        let playing: Vec<Uuid> = self.store.game_heads(&[player]).await?.iter().map(|head| head.room).collect();
        let counts = |room: &RoomListing| room.settings.rated || room.settings.tournament.is_some();
        if !playing.is_empty() && self.store.room_listings(&playing).await?.iter().any(counts) {
            return Err(Code::Forbidden
                .because("analysis is off for you until your rated or tournament game is over")
                .with_cause("analysis_during_game"));
        }
        Ok(())
    }
}
