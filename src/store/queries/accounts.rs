//! Accounts: their names, passwords and bots, and what a ban or a deletion does to every table.

use uuid::Uuid;

use super::{
    players::{PLAYER, PlayerKind},
    ratings::BOARD_OF_PLAYER,
};
use crate::{
    store::db::{Store, StoreError, Tx, sql},
    support::time::Millis,
    wire::{Account, OwnedBot, Player},
};

/// What signs an account in.
pub(crate) struct Login {
    pub player: Uuid,
    /// None for a bot.
    pub password_hash: Option<String>,
}

impl Store {
    pub(crate) async fn login(&self, name_key: &str) -> Result<Option<Login>, StoreError> {
        let rows = self.fetch(sql("SELECT player, password_hash FROM accounts WHERE name_key = $1").bind(name_key));
        rows.await?
            .first()
            .map(|row| Ok(Login { player: row.get("player")?, password_hash: row.get("password_hash")? }))
            .transpose()
    }

    pub(crate) async fn password_hash(&self, player: Uuid) -> Result<Option<String>, StoreError> {
        let rows = self.fetch(sql("SELECT password_hash FROM accounts WHERE player = $1").bind(player)).await?;
        rows.first().map_or(Ok(None), |row| row.get("password_hash"))
    }

    /// The accounts whose name keys begin with `key`, in the order of those keys.
    pub(crate) async fn accounts_with_prefix(
        &self,
        key: &str,
        account: Option<Account>,
        limit: u32,
    ) -> Result<Vec<Player>, StoreError> {
        let query = "SELECT id, name, kind FROM accounts JOIN players ON id = player \
                     WHERE name_key >= $1 AND name_key < $2 AND banned_at IS NULL";
        let query = sql(query).bind(key).bind(format!("{key}{}", char::MAX)).push(match account {
            None => "",
            Some(Account::Person) => " AND owner IS NULL",
            Some(Account::Bot) => " AND owner IS NOT NULL",
        });
        self.fetch(query.push_bind(" ORDER BY name_key LIMIT ", limit))
            .await?
            .iter()
            .map(|row| PLAYER.read(row))
            .collect()
    }

    pub(crate) async fn bots_of(&self, owner: Uuid) -> Result<Vec<OwnedBot>, StoreError> {
        let query = "SELECT id, name, kind, EXISTS (SELECT 1 FROM tokens WHERE tokens.player = id) AS has_token \
                     FROM accounts JOIN players ON id = player WHERE owner = $1 ORDER BY created_at";
        let rows = self.fetch(sql(query).bind(owner)).await?;
        rows.iter().map(|row| Ok(OwnedBot { player: PLAYER.read(row)?, has_token: row.get("has_token")? })).collect()
    }

    pub(crate) async fn owner_of(&self, bot: Uuid) -> Result<Option<Player>, StoreError> {
        let query = sql("SELECT id, name, kind FROM accounts JOIN players ON id = owner WHERE player = $1");
        self.fetch(query.bind(bot)).await?.first().map(|row| PLAYER.read(row)).transpose()
    }
}

impl Tx {
    /// False if the name is taken or looks like one that is, and then the transaction must be dropped.
    pub(crate) async fn add_account(
        &mut self,
        login: &Login,
        name_key: &str,
        owner: Option<Uuid>,
    ) -> Result<bool, StoreError> {
        if !self.claim_skeletons(login.player).await? {
            return Ok(false);
        }
        let insert = "INSERT INTO accounts (player, name_key, password_hash, owner) VALUES ($1, $2, $3, $4) \
                      ON CONFLICT DO NOTHING";
        let insert = sql(insert).bind(login.player).bind(name_key).bind(login.password_hash.as_deref()).bind(owner);
        Ok(self.execute(insert).await? == 1)
    }

    /// For an account that this transaction has renamed. It answers as [`Tx::add_account`] does.
    pub(crate) async fn set_name_key(&mut self, player: Uuid, name_key: &str) -> Result<bool, StoreError> {
        if !self.claim_skeletons(player).await? {
            return Ok(false);
        }
        let update = sql("UPDATE accounts SET name_key = $1 WHERE player = $2").bind(name_key).bind(player);
        match self.execute(update).await {
            Err(error) if error.is_unique_violation() => Ok(false),
            updated => updated.map(|_| true),
        }
    }

    /// Whether a password that was checked before this transaction is still the account's.
    pub(crate) async fn has_password(&mut self, player: Uuid, hash: &str) -> Result<bool, StoreError> {
        let query = sql("SELECT 1 FROM accounts WHERE player = $1 AND password_hash = $2");
        Ok(!self.fetch(query.bind(player).bind(hash)).await?.is_empty())
    }

    pub(crate) async fn set_password(&mut self, player: Uuid, hash: &str) -> Result<(), StoreError> {
        let update = sql("UPDATE accounts SET password_hash = $1 WHERE player = $2");
        self.execute(update.bind(hash).bind(player)).await.map(drop)
    }

    /// Those that are not being deleted. Lock the owner first, so that none is added meanwhile.
    pub(crate) async fn staying_bots_of(&mut self, owner: Uuid) -> Result<Vec<Uuid>, StoreError> {
        let query = "SELECT player FROM accounts a WHERE owner = $1 \
                     AND NOT EXISTS (SELECT 1 FROM departures d WHERE d.player = a.player) ORDER BY player";
        self.fetch(sql(query).bind(owner)).await?.iter().map(|row| row.get("player")).collect()
    }

    /// Not those that were banned alone, before their owner was.
    pub(crate) async fn bots_banned_with(&mut self, owner: Uuid) -> Result<Vec<Uuid>, StoreError> {
        let query = "SELECT player FROM accounts a JOIN players bot ON bot.id = player WHERE owner = $1 \
                     AND bot.banned_at >= (SELECT banned_at FROM players WHERE id = $1) \
                     AND NOT EXISTS (SELECT 1 FROM departures d WHERE d.player = a.player) ORDER BY player";
        self.fetch(sql(query).bind(owner)).await?.iter().map(|row| row.get("player")).collect()
    }

    pub(crate) async fn set_ban(&mut self, player: Uuid, is_banned: bool, now: Millis) -> Result<(), StoreError> {
        let update = sql("UPDATE players SET banned_at = $1 WHERE id = $2");
        self.execute(update.bind(is_banned.then_some(now)).bind(player)).await?;
        let update = sql("UPDATE ratings SET board = (SELECT ").push(BOARD_OF_PLAYER);
        self.execute(update.push(" FROM players WHERE id = $1) WHERE player = $1").bind(player)).await?;
        self.record_player_change(player, now).await?;
        if is_banned {
            self.remove_push_subscriptions(player).await?;
        }
        self.cancel_challenges_of(player, now).await
    }

    /// Leaves only a row with this name, and the matches that it played.
    pub(crate) async fn erase_player(&mut self, player: Uuid, name: &str, now: Millis) -> Result<(), StoreError> {
        self.set_player(player, name, PlayerKind::Deleted, now).await?;
        self.revoke_tokens(player, None).await?;
        self.remove_push_subscriptions(player).await?;
        self.delete_recovery_code(player).await?;
        self.erase_audited_names(player).await?;
        self.erase_from_reports(player).await?;
        self.cancel_challenges_of(player, now).await?;
        for delete in [
            "DELETE FROM accounts WHERE player = $1",
            "DELETE FROM name_skeletons WHERE player = $1",
            "DELETE FROM roles WHERE player = $1",
            "DELETE FROM agents WHERE player = $1",
            "DELETE FROM agent_meetings WHERE player0 = $1 OR player1 = $1",
            "DELETE FROM agent_refusals WHERE agent = $1 OR organiser = $1",
            "DELETE FROM ratings WHERE player = $1",
            "DELETE FROM rating_changes WHERE player = $1",
            "DELETE FROM puzzle_attempts WHERE player = $1",
            "DELETE FROM puzzle_ratings WHERE player = $1",
            "DELETE FROM finished_lessons WHERE player = $1",
            "DELETE FROM blocks WHERE player = $1",
            "DELETE FROM chat WHERE author = $1",
            "DELETE FROM class_cards WHERE player = $1",
            "DELETE FROM inbox_marks WHERE player = $1",
            "DELETE FROM invited_players WHERE player = $1",
            "DELETE FROM idempotency_keys WHERE player = $1",
        ] {
            self.execute(sql(delete).bind(player)).await?;
        }
        Ok(())
    }
}
