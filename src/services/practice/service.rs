//! What puzzles and lessons share.

use std::sync::Arc;

use uuid::Uuid;

use crate::{
    services::{limits::Limits, player_locks::PlayerGuard},
    store::{Store, Tx},
    wire::Problem,
};

pub(crate) struct Practice {
    pub(super) store: Store,
    pub(super) limits: Arc<Limits>,
}

impl Practice {
    pub(crate) fn new(store: Store, limits: Arc<Limits>) -> Practice {
        Practice { store, limits }
    }

    pub(super) async fn begin(&self, player: Uuid) -> Result<(PlayerGuard, Tx), Problem> {
        self.limits.player_locks.begin_unless_barred(&self.store, player).await
    }
}
