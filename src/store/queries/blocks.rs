//! Who has muted or blocked whom.

use std::collections::HashSet;

use uuid::Uuid;

use super::players::PLAYER;
use crate::{
    store::db::{Store, StoreError, Tx, sql},
    wire::{Block, BlockLevel},
};

impl Store {
    pub(crate) async fn blocks(&self, player: Uuid) -> Result<Vec<Block>, StoreError> {
        let query = "SELECT id, name, kind, only_chat FROM blocks JOIN players ON id = other WHERE player = $1 \
                     ORDER BY name, id";
        let level = |only_chat| if only_chat { BlockLevel::Mute } else { BlockLevel::Block };
        let rows = self.fetch(sql(query).bind(player)).await?;
        rows.iter().map(|row| Ok(Block { player: PLAYER.read(row)?, level: level(row.get("only_chat")?) })).collect()
    }

    pub(crate) async fn has_blocked(&self, player: Uuid, other: Uuid) -> Result<bool, StoreError> {
        let query = sql("SELECT 1 FROM blocks WHERE player = $1 AND other = $2 AND NOT only_chat");
        Ok(!self.fetch(query.bind(player).bind(other)).await?.is_empty())
    }

    /// Each blocker and blocked among those with an open seek.
    pub(crate) async fn blocks_among_seekers(&self) -> Result<HashSet<(Uuid, Uuid)>, StoreError> {
        let query = "WITH seekers AS (SELECT maker FROM challenges WHERE status = 'open' AND target IS NULL) \
                     SELECT player, other FROM blocks WHERE NOT only_chat \
                     AND player IN (SELECT maker FROM seekers) AND other IN (SELECT maker FROM seekers)";
        self.fetch(sql(query)).await?.iter().map(|row| Ok((row.get("player")?, row.get("other")?))).collect()
    }

    /// For each seat, whether its player has muted or blocked `author`.
    pub(crate) async fn seats_muting(&self, seats: [Option<Uuid>; 2], author: Uuid) -> Result<[bool; 2], StoreError> {
        let query = sql("SELECT player FROM blocks WHERE other = $1 AND player IN ").bind(author);
        let rows = self.fetch(query.push_list(seats.into_iter().flatten())).await?;
        let muting = rows.iter().map(|row| row.get("player")).collect::<Result<Vec<Option<Uuid>>, _>>()?;
        Ok(seats.map(|player| muting.contains(&player)))
    }
}

impl Tx {
    /// False if there was none.
    pub(crate) async fn remove_block(&mut self, player: Uuid, other: Uuid) -> Result<bool, StoreError> {
        Ok(self.execute(sql("DELETE FROM blocks WHERE player = $1 AND other = $2").bind(player).bind(other)).await? > 0)
    }

    pub(crate) async fn set_block(&mut self, player: Uuid, other: Uuid, level: BlockLevel) -> Result<(), StoreError> {
        let upsert = "INSERT INTO blocks (player, other, only_chat) VALUES ($1, $2, $3) \
                      ON CONFLICT (player, other) DO UPDATE SET only_chat = excluded.only_chat";
        self.execute(sql(upsert).bind(player).bind(other).bind(level == BlockLevel::Mute)).await.map(drop)
    }
}
