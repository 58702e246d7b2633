//! The tokens that accounts make for their programs.

use uuid::Uuid;

use super::players::{PlayerRecord, SecretHash, record};
use crate::{
    store::db::{BatchedQuery, Key, Row, Store, StoreError, Tx, name_of, sql},
    support::time::Millis,
    wire::Scope,
};

pub(crate) struct ScopedTokenRecord {
    pub id: Uuid,
    pub name: String,
    pub scope: Scope,
    pub created_at: Millis,
    pub last_used_at: Option<Millis>,
}

static OWNERS: BatchedQuery = BatchedQuery {
    before_keys: "SELECT p.id, p.name, p.kind, p.banned_at IS NOT NULL AS is_banned, p.created_at, t.hash, \
                  t.id AS token_id, t.name AS token_name, t.scope, t.created_at AS token_created_at, t.last_used_at \
                  FROM scoped_tokens t JOIN players p ON p.id = t.player WHERE t.hash IN ",
    after_keys: "",
    key_column: "hash",
};

fn token(row: &Row) -> Result<ScopedTokenRecord, StoreError> {
    Ok(ScopedTokenRecord {
        id: row.get("token_id")?,
        name: row.get("token_name")?,
        scope: row.get_enum("scope")?,
        created_at: row.get("token_created_at")?,
        last_used_at: row.get("last_used_at")?,
    })
}

impl Store {
    pub(crate) async fn scoped_token_with_owner(
        &self,
        hash: &SecretHash,
    ) -> Result<Option<(ScopedTokenRecord, PlayerRecord)>, StoreError> {
        let rows = self.batched_reads().fetch(&OWNERS, Key::Bytes(hash.to_vec())).await?;
        rows.first().map(|row| Ok((token(row)?, record(row)?))).transpose()
    }

    /// Newest first.
    pub(crate) async fn scoped_tokens(&self, player: Uuid) -> Result<Vec<ScopedTokenRecord>, StoreError> {
        let query = "SELECT id AS token_id, name AS token_name, scope, created_at AS token_created_at, last_used_at \
                     FROM scoped_tokens WHERE player = $1 ORDER BY created_at DESC, id";
        self.fetch(sql(query).bind(player)).await?.iter().map(token).collect()
    }

    pub(crate) async fn record_token_use(&self, hash: &SecretHash, at: Millis) -> Result<(), StoreError> {
        let update = "UPDATE scoped_tokens SET last_used_at = $1 \
                      WHERE hash = $2 AND (last_used_at IS NULL OR last_used_at < $1)";
        self.execute(sql(update).bind(at).bind(&hash[..])).await.map(drop)
    }
}

impl Tx {
    pub(crate) async fn add_scoped_token(
        &mut self,
        player: Uuid,
        hash: &SecretHash,
        token: &ScopedTokenRecord,
    ) -> Result<(), StoreError> {
        let insert =
            "INSERT INTO scoped_tokens (hash, id, player, name, scope, created_at) VALUES ($1, $2, $3, $4, $5, $6)";
        let insert = sql(insert).bind(&hash[..]).bind(token.id).bind(player).bind(token.name.as_str());
        self.execute(insert.bind(name_of(token.scope)).bind(token.created_at)).await.map(drop)
    }

    /// False if the player has no such token.
    pub(crate) async fn revoke_scoped_token(&mut self, player: Uuid, id: Uuid) -> Result<bool, StoreError> {
        let delete = sql("DELETE FROM scoped_tokens WHERE player = $1 AND id = $2");
        Ok(self.execute(delete.bind(player).bind(id)).await? > 0)
    }
}
