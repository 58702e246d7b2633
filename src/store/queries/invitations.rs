//! Invitations, and who has used them.

use uuid::Uuid;

use super::players::{PLAYER, SecretHash};
use crate::{
    store::db::{Row, Sql, Store, StoreError, Tx, sql},
    support::time::Millis,
    wire::Player,
};

pub(crate) struct InvitationRecord {
    pub id: Uuid,
    pub note: String,
    pub created_at: Millis,
    pub expires_at: Millis,
    pub most_uses: Option<u32>,
    pub uses: u32,
    pub is_revoked: bool,
}

const COLUMNS: &str = "id, note, created_at, expires_at, most_uses, uses, revoked_at";

fn record(row: &Row) -> Result<InvitationRecord, StoreError> {
    Ok(InvitationRecord {
        id: row.get("id")?,
        note: row.get("note")?,
        created_at: row.get("created_at")?,
        expires_at: row.get("expires_at")?,
        most_uses: row.get::<Option<i64>>("most_uses")?.map(|most| most as u32),
        uses: row.get::<i64>("uses")? as u32,
        is_revoked: row.get::<Option<Millis>>("revoked_at")?.is_some(),
    })
}

fn select_invitations() -> Sql {
    sql("SELECT ").push(COLUMNS).push(" FROM invitations WHERE ")
}

/// Where a list that runs from the newest begins.
const NEWEST: (Millis, Uuid) = (Millis::MAX, Uuid::nil());

impl Store {
    pub(crate) async fn invitation(&self, secret: &SecretHash) -> Result<Option<InvitationRecord>, StoreError> {
        self.fetch(select_invitations().push_bind("hash = ", &secret[..])).await?.first().map(record).transpose()
    }

    pub(crate) async fn has_invitation(&self, id: Uuid) -> Result<bool, StoreError> {
        Ok(!self.fetch(sql("SELECT 1 FROM invitations WHERE id = $1").bind(id)).await?.is_empty())
    }

    /// Newest first.
    pub(crate) async fn invitations(
        &self,
        before: Option<(Millis, Uuid)>,
        limit: u32,
    ) -> Result<Vec<InvitationRecord>, StoreError> {
        let (at, id) = before.unwrap_or(NEWEST);
        let query = select_invitations().push("(created_at, id) < ($1, $2) ORDER BY created_at DESC, id DESC LIMIT $3");
        self.fetch(query.bind(at).bind(id).bind(limit)).await?.iter().map(record).collect()
    }

    /// Newest first, each with the time of joining.
    pub(crate) async fn invited_players(
        &self,
        invitation: Uuid,
        before: Option<(Millis, Uuid)>,
        limit: u32,
    ) -> Result<Vec<(Player, Millis)>, StoreError> {
        let (at, id) = before.unwrap_or(NEWEST);
        let query = "SELECT id, name, kind, joined_at FROM invited_players JOIN players ON id = player \
                     WHERE invitation = $1 AND (joined_at, player) < ($2, $3) \
                     ORDER BY joined_at DESC, player DESC LIMIT $4";
        let rows = self.fetch(sql(query).bind(invitation).bind(at).bind(id).bind(limit)).await?;
        rows.iter().map(|row| Ok((PLAYER.read(row)?, row.get("joined_at")?))).collect()
    }

    /// When this player used an invitation, if they did.
    pub(crate) async fn invited_at(&self, player: Uuid) -> Result<Option<Millis>, StoreError> {
        let rows = self.fetch(sql("SELECT joined_at FROM invited_players WHERE player = $1").bind(player)).await?;
        rows.first().map(|row| row.get("joined_at")).transpose()
    }
}

impl Tx {
    pub(crate) async fn add_invitation(
        &mut self,
        new: &InvitationRecord,
        secret: &SecretHash,
    ) -> Result<(), StoreError> {
        let insert = "INSERT INTO invitations (id, hash, note, created_at, expires_at, most_uses, uses) \
                      VALUES ($1, $2, $3, $4, $5, $6, 0)";
        let insert = sql(insert).bind(new.id).bind(&secret[..]).bind(new.note.as_str());
        self.execute(insert.bind(new.created_at).bind(new.expires_at).bind(new.most_uses)).await.map(drop)
    }

    /// Locks its row until the commit.
    pub(crate) async fn lock_invitation(&mut self, id: Uuid) -> Result<Option<InvitationRecord>, StoreError> {
        let lock = sql("UPDATE invitations SET uses = uses WHERE id = $1 RETURNING ").push(COLUMNS);
        self.fetch(lock.bind(id)).await?.first().map(record).transpose()
    }

    pub(crate) async fn revoke_invitation(&mut self, id: Uuid, now: Millis) -> Result<(), StoreError> {
        self.execute(sql("UPDATE invitations SET revoked_at = $1 WHERE id = $2").bind(now).bind(id)).await.map(drop)
    }

    pub(crate) async fn use_invitation(
        &mut self,
        id: Uuid,
        player: Uuid,
        retry_key: Option<&SecretHash>,
        now: Millis,
    ) -> Result<(), StoreError> {
        self.execute(sql("UPDATE invitations SET uses = uses + 1 WHERE id = $1").bind(id)).await?;
        let insert =
            sql("INSERT INTO invited_players (player, invitation, joined_at, retry_hash) VALUES ($1, $2, $3, $4)");
        self.execute(insert.bind(player).bind(id).bind(now).bind(retry_key.map(|hash| &hash[..]))).await.map(drop)
    }

    /// Who has joined with this key since then, and is still a guest.
    pub(crate) async fn guest_by_retry_key(
        &mut self,
        invitation: Uuid,
        retry_key: &SecretHash,
        since: Millis,
    ) -> Result<Option<Uuid>, StoreError> {
        let query = "SELECT player FROM invited_players JOIN players ON id = player \
                     WHERE retry_hash = $1 AND invitation = $2 AND joined_at > $3 AND kind = 'guest'";
        let rows = self.fetch(sql(query).bind(&retry_key[..]).bind(invitation).bind(since)).await?;
        rows.first().map(|row| row.get("player")).transpose()
    }
}
