//! Muting and blocking. The other player is not told.

use uuid::Uuid;

use super::Players;
use crate::wire::{Block, BlockLevel, BlockList, Code, Problem};

const MOST_BLOCKS: u32 = 1000;

impl Players {
    pub(crate) async fn blocks(&self, player: Uuid) -> Result<BlockList, Problem> {
        Ok(BlockList { blocks: self.store.blocks(player).await? })
    }

    pub(crate) async fn unblock(&self, player: Uuid, other: Uuid) -> Result<(), Problem> {
        self.store.remove_block(player, other).await?;
        Ok(())
    }

    pub(crate) async fn block(&self, player: Uuid, other: Uuid, level: BlockLevel) -> Result<Block, Problem> {
        if other == player {
            return Err(Code::BadRequest.because("you can't mute or block yourself"));
        }
        let blocked = self.record(other).await?.player;
        if !self.store.set_block(player, other, level, MOST_BLOCKS).await? {
            return Err(Code::Forbidden.because(format!("you have muted or blocked {MOST_BLOCKS}: lift one first")));
        }
        if level == BlockLevel::Block {
            let mut tx = self.store.begin().await?;
            tx.lock_players(&[player, other]).await?;
            for (maker, target) in [(player, other), (other, player)] {
                tx.cancel_challenge_to(maker, Some(target), self.store.now()).await?;
            }
            tx.commit().await?;
        }
        Ok(Block { player: blocked, level })
    }
}
