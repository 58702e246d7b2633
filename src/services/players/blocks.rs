//! Muting and blocking. The other player is not told.

use uuid::Uuid;

use super::Players;
use crate::{
    services::storage_budget::ROW_BYTES,
    store::{Change, Counted},
    wire::{Block, BlockLevel, BlockList, Code, Problem},
};

pub(super) const MOST_BLOCKS: u32 = 1000;

impl Players {
    pub(crate) async fn blocks(&self, player: Uuid) -> Result<BlockList, Problem> {
        Ok(BlockList { blocks: self.store.blocks(player).await? })
    }

    pub(crate) async fn unblock(&self, player: Uuid, other: Uuid) -> Result<(), Problem> {
        let mut tx = self.store.begin().await?;
        if tx.remove_block(player, other).await? {
            tx.record_change(Change::Blocks(player), self.store.now()).await?;
            tx.commit().await?;
            self.changes.poll_now();
        }
        Ok(())
    }

    pub(crate) async fn block(&self, player: Uuid, other: Uuid, level: BlockLevel) -> Result<Block, Problem> {
        if other == player {
            return Err(Code::BadRequest.because("you can't mute or block yourself").with_cause("own_player"));
        }
        let blocked = self.record_for(other, Some(player)).await?.player;
        // Nobody is refused a block for their budget.
        self.limits.storage.charge(player, ROW_BYTES);
        // Only the rows of both are locked, so that a flood of blocks can't queue ahead of the other's own requests.
        let _locked = self.limits.player_locks.lock(&[player]).await?;
        let mut tx = self.store.begin().await?;
        tx.lock_players(&[player, other]).await?;
        tx.set_block(player, other, level).await?;
        if tx.count(Counted::Blocks, player).await? > MOST_BLOCKS {
            return Err(Code::Forbidden
                .because(format!("you have muted or blocked {MOST_BLOCKS}: lift one first"))
                .with_cause("too_many_blocks")
                .with_value("most", MOST_BLOCKS));
        }
        if level == BlockLevel::Block {
            tx.cancel_challenges_between([player, other], self.store.now()).await?;
        }
        tx.record_change(Change::Blocks(player), self.store.now()).await?;
        tx.commit().await?;
        self.changes.poll_now();
        Ok(Block { player: blocked, level })
    }
}
