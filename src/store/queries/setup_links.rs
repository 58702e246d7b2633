//! The hashes of the links that make the first administrator.

use super::players::SecretHash;
use crate::{
    store::db::{Sql, Store, StoreError, Tx, sql},
    support::time::Millis,
};

fn select_if_good(secret: &SecretHash, now: Millis) -> Sql {
    sql("SELECT 1 FROM setup_links WHERE hash = $1 AND expires_at > $2").bind(&secret[..]).bind(now)
}

impl Store {
    pub(crate) async fn has_setup_link(&self, secret: &SecretHash) -> Result<bool, StoreError> {
        Ok(!self.fetch(select_if_good(secret, self.now())).await?.is_empty())
    }
}

/// Each of these needs [`Tx::lock_roles`] first.
impl Tx {
    pub(crate) async fn has_setup_link(&mut self, secret: &SecretHash, now: Millis) -> Result<bool, StoreError> {
        Ok(!self.fetch(select_if_good(secret, now)).await?.is_empty())
    }

    /// Also deletes those that have expired.
    pub(crate) async fn add_setup_link(
        &mut self,
        secret: &SecretHash,
        now: Millis,
        expires_at: Millis,
    ) -> Result<(), StoreError> {
        self.execute(sql("DELETE FROM setup_links WHERE expires_at <= $1").bind(now)).await?;
        let insert = sql("INSERT INTO setup_links (hash, expires_at) VALUES ($1, $2)");
        self.execute(insert.bind(&secret[..]).bind(expires_at)).await.map(drop)
    }

    pub(crate) async fn end_setup_links(&mut self) -> Result<(), StoreError> {
        self.execute(sql("DELETE FROM setup_links")).await.map(drop)
    }
}
