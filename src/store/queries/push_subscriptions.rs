//! The devices that are sent pushes, and the key that signs those.

use uuid::Uuid;

use super::players::SecretHash;
use crate::{
    domain::push::Language,
    store::db::{Row, Store, StoreError, Tx, name_of, sql},
    support::time::Millis,
};

/// One player on one device.
pub(crate) struct PushSubscription {
    pub player: Uuid,
    /// Whoever knows it can address the device, so it is never logged.
    pub endpoint: String,
    pub service: String,
    pub public_key: Vec<u8>,
    pub auth_secret: Vec<u8>,
    pub language: Language,
}

/// Those whose token still holds.
const LIVE: &str = "SELECT s.player, endpoint, service, public_key, auth_secret, language \
    FROM push_subscriptions s JOIN tokens t ON t.hash = s.token AND t.player = s.player WHERE ";

fn subscription(row: &Row) -> Result<PushSubscription, StoreError> {
    Ok(PushSubscription {
        player: row.get("player")?,
        endpoint: row.get("endpoint")?,
        service: row.get("service")?,
        public_key: row.get("public_key")?,
        auth_secret: row.get("auth_secret")?,
        language: row.get_enum("language")?,
    })
}

impl Store {
    /// The stored key. The first node to ask stores its `candidate`.
    pub(crate) async fn push_key(&self, candidate: &[u8]) -> Result<Vec<u8>, StoreError> {
        let insert = sql("INSERT INTO push_key (id, secret) VALUES (1, $1) ON CONFLICT DO NOTHING");
        self.execute(insert.bind(candidate)).await?;
        let rows = self.fetch(sql("SELECT secret FROM push_key")).await?;
        rows.first().ok_or_else(|| StoreError::Unknown("an empty push_key".to_owned()))?.get("secret")
    }

    /// Brings [`Store::may_be_subscribed`] up to date with the subscriptions that were sent after a time. If there are
    /// more than `most`, it does nothing, and gives false.
    pub(crate) async fn read_subscribed(&self, since: Millis, most: Option<u32>) -> Result<bool, StoreError> {
        let began = std::time::Instant::now();
        let query = sql("SELECT player FROM push_subscriptions WHERE renewed_at > $1").bind(since);
        let rows = match self.fetch(query.push_some(" LIMIT 1 + ", most)).await {
            // Otherwise every move would look in the damaged table.
            Err(error) if error.is_damage() => {
                self.damage_log().report(&format!("the push subscriptions can't be read: {error}"));
                Vec::new()
            }
            rows => rows?,
        };
        let has_all = most.is_none_or(|most| rows.len() <= most as usize);
        if has_all {
            self.subscribed().add_read(rows.iter().filter_map(|row| row.get("player").ok()), began);
        }
        Ok(has_all)
    }

    /// It reads nothing.
    pub(crate) fn may_be_subscribed(&self, player: Uuid) -> bool {
        self.subscribed().may_hold(player, self.is_shared())
    }

    /// Call it once a subscription is committed. It returns when every node would queue this player's pushes.
    pub(crate) async fn announce_subscription(&self, player: Uuid) {
        let known_to_all_at = self.subscribed().add(player);
        if self.is_shared() {
            tokio::time::sleep_until(known_to_all_at.into()).await;
        }
    }

    /// None once it has ended.
    pub(crate) async fn push_subscription(&self, id: Uuid) -> Result<Option<PushSubscription>, StoreError> {
        let query = sql(LIVE).push("s.id = $1 AND (SELECT banned_at FROM players WHERE id = s.player) IS NULL");
        self.fetch(query.bind(id)).await?.first().map(subscription).transpose()
    }

    pub(crate) async fn push_subscriptions_of(&self, player: Uuid) -> Result<Vec<PushSubscription>, StoreError> {
        let query = sql(LIVE).push_bind("s.player = ", player).push(" ORDER BY renewed_at DESC");
        self.fetch(query).await?.iter().map(subscription).collect()
    }

    /// Whether another player is sent pushes on the same device.
    pub(crate) async fn is_device_shared(&self, own: &PushSubscription) -> Result<bool, StoreError> {
        let query = sql(LIVE).push("endpoint = $1 AND s.player <> $2 LIMIT 1");
        Ok(!self.fetch(query.bind(own.endpoint.as_str()).bind(own.player)).await?.is_empty())
    }

    pub(crate) async fn remove_push_subscription(&self, id: Uuid) -> Result<(), StoreError> {
        self.execute(sql("DELETE FROM push_subscriptions WHERE id = $1").bind(id)).await.map(drop)
    }

    /// Removes those that were made with this token.
    pub(crate) async fn unsubscribe_device(&self, player: Uuid, token: &SecretHash) -> Result<(), StoreError> {
        let delete = sql("DELETE FROM push_subscriptions WHERE player = $1 AND token = $2");
        self.execute(delete.bind(player).bind(&token[..])).await.map(drop)
    }
}

impl Tx {
    /// Gives its id, or None if it renews one that the player has at this endpoint.
    pub(crate) async fn save_push_subscription(
        &mut self,
        new: &PushSubscription,
        token: &SecretHash,
        now: Millis,
    ) -> Result<Option<Uuid>, StoreError> {
        let id = Uuid::new_v4();
        let upsert = "INSERT INTO push_subscriptions \
            (id, player, token, endpoint, service, public_key, auth_secret, language, renewed_at) \
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (endpoint, player) DO UPDATE \
            SET token = excluded.token, public_key = excluded.public_key, auth_secret = excluded.auth_secret, \
            language = excluded.language, renewed_at = excluded.renewed_at RETURNING id";
        let upsert = sql(upsert).bind(id).bind(new.player).bind(&token[..]);
        let upsert = upsert.bind(new.endpoint.as_str()).bind(new.service.as_str());
        let upsert = upsert.bind(&new.public_key[..]).bind(&new.auth_secret[..]).bind(name_of(new.language)).bind(now);
        let stored: Uuid = self.fetch(upsert).await?.remove(0).get("id")?;
        Ok((stored == id).then_some(id))
    }

    pub(crate) async fn keep_newest_push_subscriptions(&mut self, player: Uuid, count: u32) -> Result<(), StoreError> {
        let delete = "DELETE FROM push_subscriptions WHERE player = $1 AND id NOT IN \
                      (SELECT id FROM push_subscriptions WHERE player = $1 ORDER BY renewed_at DESC LIMIT $2)";
        self.execute(sql(delete).bind(player).bind(count)).await.map(drop)
    }

    /// Their queued pushes are dropped when they fall due, or by pruning.
    pub(super) async fn remove_push_subscriptions(&mut self, player: Uuid) -> Result<(), StoreError> {
        self.execute(sql("DELETE FROM push_subscriptions WHERE player = $1").bind(player)).await.map(drop)
    }
}
