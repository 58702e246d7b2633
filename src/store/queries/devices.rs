//! The hashes of players' tokens, one for each device, and of the codes that sign in another.

use uuid::Uuid;

use super::players::{PlayerRecord, SecretHash, record};
use crate::{
    store::db::{BatchedQuery, Key, Row, Store, StoreError, Tx, sql},
    support::time::Millis,
};

/// One signed-in device.
pub(crate) struct TokenRecord {
    pub hash: Vec<u8>,
    pub user_agent: Option<String>,
    pub created_at: Millis,
}

static TOKEN_OWNERS: BatchedQuery = BatchedQuery {
    before_keys: "SELECT id, name, kind, banned_at IS NOT NULL AS is_banned, players.created_at, hash \
                  FROM tokens JOIN players ON id = player WHERE hash IN ",
    after_keys: "",
    key_column: "hash",
};

impl Store {
    pub(crate) async fn token_owner(&self, token: &SecretHash) -> Result<Option<PlayerRecord>, StoreError> {
        let rows = self.batched_reads().fetch(&TOKEN_OWNERS, Key::Bytes(token.to_vec())).await?;
        rows.first().map(record).transpose()
    }

    /// Newest first.
    pub(crate) async fn tokens(&self, player: Uuid) -> Result<Vec<TokenRecord>, StoreError> {
        let query = sql("SELECT hash, device, created_at FROM tokens WHERE player = $1 ORDER BY created_at DESC");
        let token = |row: &Row| {
            Ok(TokenRecord {
                hash: row.get("hash")?,
                user_agent: row.get("device")?,
                created_at: row.get("created_at")?,
            })
        };
        self.fetch(query.bind(player)).await?.iter().map(token).collect()
    }

    /// Replaces any earlier code of this player's.
    pub(crate) async fn set_sign_in_code(
        &self,
        player: Uuid,
        code: &SecretHash,
        expires_at: Millis,
    ) -> Result<(), StoreError> {
        let upsert = "INSERT INTO sign_in_codes (player, hash, expires_at) VALUES ($1, $2, $3) \
                      ON CONFLICT (player) DO UPDATE SET hash = excluded.hash, expires_at = excluded.expires_at";
        self.execute(sql(upsert).bind(player).bind(&code[..]).bind(expires_at)).await.map(drop)
    }
}

impl Tx {
    pub(crate) async fn has_token(&mut self, player: Uuid, token: &SecretHash) -> Result<bool, StoreError> {
        let query = sql("SELECT 1 FROM tokens WHERE player = $1 AND hash = $2");
        Ok(!self.fetch(query.bind(player).bind(&token[..])).await?.is_empty())
    }

    pub(crate) async fn add_device(
        &mut self,
        player: Uuid,
        token: &SecretHash,
        device: Option<&str>,
        now: Millis,
    ) -> Result<(), StoreError> {
        let insert = sql("INSERT INTO tokens (hash, player, device, created_at) VALUES ($1, $2, $3, $4)");
        self.execute(insert.bind(&token[..]).bind(player).bind(device).bind(now)).await.map(drop)
    }

    pub(crate) async fn keep_newest_tokens(&mut self, player: Uuid, count: u32) -> Result<(), StoreError> {
        let delete = "DELETE FROM tokens WHERE player = $1 AND hash NOT IN \
                      (SELECT hash FROM tokens WHERE player = $1 ORDER BY created_at DESC LIMIT $2)";
        self.execute(sql(delete).bind(player).bind(count)).await.map(drop)
    }

    /// Any sign-in code goes too, since that device may have made it.
    pub(crate) async fn revoke_token(&mut self, player: Uuid, token: &[u8]) -> Result<(), StoreError> {
        self.execute(sql("DELETE FROM sign_in_codes WHERE player = $1").bind(player)).await?;
        self.execute(sql("DELETE FROM tokens WHERE player = $1 AND hash = $2").bind(player).bind(token)).await.map(drop)
    }

    /// Signs a player out everywhere, but for one device. Their scoped tokens go too, since a thief may have made them.
    pub(crate) async fn revoke_tokens(&mut self, player: Uuid, kept: Option<&SecretHash>) -> Result<(), StoreError> {
        self.execute(sql("DELETE FROM sign_in_codes WHERE player = $1").bind(player)).await?;
        self.execute(sql("DELETE FROM scoped_tokens WHERE player = $1").bind(player)).await?;
        let delete = sql("DELETE FROM tokens WHERE player = $1").bind(player);
        self.execute(delete.push_some(" AND hash <> ", kept.map(|hash| &hash[..]))).await.map(drop)
    }

    /// Uses up a code that is still good, and says whose it was.
    pub(crate) async fn take_sign_in_code(
        &mut self,
        code: &SecretHash,
        now: Millis,
    ) -> Result<Option<Uuid>, StoreError> {
        let delete = sql("DELETE FROM sign_in_codes WHERE hash = $1 AND expires_at > $2 RETURNING player");
        self.fetch(delete.bind(&code[..]).bind(now)).await?.first().map(|row| row.get("player")).transpose()
    }
}
