//! The people whom a player has played, and may challenge again.

use uuid::Uuid;

use super::Lobby;
use crate::wire::{OpponentList, Problem};

const MOST_OPPONENTS: u32 = 20;

impl Lobby {
    pub(crate) async fn opponents(&self, player: Uuid) -> Result<OpponentList, Problem> {
        Ok(OpponentList { opponents: self.store.opponents(player, MOST_OPPONENTS).await? })
    }
}
