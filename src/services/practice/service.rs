//! What puzzles and lessons share.

use std::sync::Arc;

use uuid::Uuid;

use crate::{
    services::{limits::Limits, player_locks::PlayerGuard},
    store::{Seating, Store, Tx},
    wire::{Code, Problem},
};

pub(crate) struct Practice {
    pub(super) store: Store,
    pub(super) limits: Arc<Limits>,
}

impl Practice {
    pub(crate) fn new(store: Store, limits: Arc<Limits>) -> Practice {
        Practice { store, limits }
    }

    /// Locks the player on every node. One who is leaving is refused, so no row is written after theirs were erased.
    pub(super) async fn begin(&self, player: Uuid) -> Result<(PlayerGuard, Tx), Problem> {
        let (guard, mut tx) = self.limits.player_locks.begin(&self.store, &[player]).await?;
        if tx.is_barred(Seating::alone(player)).await? {
            return Err(Code::Forbidden.because("this player is banned, or is being deleted or merged"));
        }
        Ok((guard, tx))
    }
}
