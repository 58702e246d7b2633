//! The hashes of accounts' recovery codes.

use uuid::Uuid;

use super::players::SecretHash;
use crate::{
    store::db::{Store, StoreError, Tx, sql},
    support::time::Millis,
};

impl Store {
    /// None if the player has no code.
    pub(crate) async fn recovery_code_created_at(&self, player: Uuid) -> Result<Option<Millis>, StoreError> {
        let rows = self.fetch(sql("SELECT created_at FROM recovery_codes WHERE player = $1").bind(player)).await?;
        rows.first().map(|row| row.get("created_at")).transpose()
    }

    pub(crate) async fn has_recovery_code(&self, player: Uuid, code: &SecretHash) -> Result<bool, StoreError> {
        let query = sql("SELECT 1 FROM recovery_codes WHERE player = $1 AND hash = $2");
        Ok(!self.fetch(query.bind(player).bind(&code[..])).await?.is_empty())
    }
}

impl Tx {
    /// Replaces any earlier code of this player's.
    pub(crate) async fn set_recovery_code(
        &mut self,
        player: Uuid,
        code: &SecretHash,
        now: Millis,
    ) -> Result<(), StoreError> {
        let upsert = "INSERT INTO recovery_codes (player, hash, created_at) VALUES ($1, $2, $3) \
                      ON CONFLICT (player) DO UPDATE SET hash = excluded.hash, created_at = excluded.created_at";
        self.execute(sql(upsert).bind(player).bind(&code[..]).bind(now)).await.map(drop)
    }

    /// Uses up the code. False if it is not the player's.
    pub(crate) async fn take_recovery_code(&mut self, player: Uuid, code: &SecretHash) -> Result<bool, StoreError> {
        let delete = sql("DELETE FROM recovery_codes WHERE player = $1 AND hash = $2");
        Ok(self.execute(delete.bind(player).bind(&code[..])).await? == 1)
    }

    pub(crate) async fn delete_recovery_code(&mut self, player: Uuid) -> Result<(), StoreError> {
        self.execute(sql("DELETE FROM recovery_codes WHERE player = $1").bind(player)).await.map(drop)
    }
}
