//! What the staff and the command line do to players. Running servers notice within a second.

use serde_json::json;
use uuid::Uuid;

use super::{Identity, Players, name_key, roles::check_not_last_administrator, secret::new_long_code};
use crate::{
    domain::staff::Actor,
    store::{PlayerKind, PlayerRecord, StoreError, Tx},
    wire::{AuditAction, Code, Problem, StaffRole},
};

const MOST_FOUND: u32 = 200;

fn random_password() -> String {
    new_long_code().to_lowercase()
}

impl Players {
    /// `who` is an account's name, or any player's id.
    pub(crate) async fn find(&self, who: &str) -> Result<PlayerRecord, Problem> {
        let unknown = || Code::NotFound.because(format!("there is no account named {who:?}; a guest goes by their id"));
        match who.trim().parse() {
            Ok(id) => self.record(id).await,
            Err(_) => self.record(self.store.login(&name_key(who)).await?.ok_or_else(unknown)?.player).await,
        }
    }

    /// The newest players whose names hold this text.
    pub(crate) async fn named_like(&self, text: &str) -> Result<Vec<PlayerRecord>, StoreError> {
        self.store.players_named_like(text.trim(), MOST_FOUND).await
    }

    /// Begins a change to a player over whom the actor has power.
    pub(super) async fn begin_act(&self, actor: Actor, id: Uuid) -> Result<(Tx, PlayerKind), Problem> {
        let (mut tx, kind) = self.begin_change(id).await?;
        if kind == PlayerKind::Builtin && !actor.is_command_line() {
            return Err(Code::Forbidden.because("a built-in bot can't be changed"));
        }
        actor.check_power_over(tx.protecting_role(id).await?)?;
        Ok((tx, kind))
    }

    /// Gives its password.
    pub(crate) async fn add_account(&self, actor: Actor, name: &str) -> Result<String, Problem> {
        let password = random_password();
        let (mut tx, account) = self.begin_account(None, name, &password).await?;
        tx.audit(actor, AuditAction::AddAccount, Some(account.player), json!({}), self.store.now()).await?;
        tx.commit().await?;
        Ok(password)
    }

    /// It needs the caller's own password, or else whoever borrowed a device could take any account for good.
    pub(crate) async fn reset_password_as(
        &self,
        actor: Actor,
        caller: &Identity,
        id: Uuid,
        own_password: &str,
    ) -> Result<String, Problem> {
        actor.check_not_self(id)?;
        self.admit_own_attempt(caller)?;
        self.confirm_password(caller.player.id, own_password).await?;
        self.reset_password(actor, id).await
    }

    /// Signs every device out, and gives the new password. The recovery code goes too, since a thief may have made it.
    /// Whoever has the password can read the account's chat and run its classes, so it is not for a moderator.
    pub(crate) async fn reset_password(&self, actor: Actor, id: Uuid) -> Result<String, Problem> {
        let PlayerRecord { player, kind, .. } = self.record(id).await?;
        if kind != PlayerKind::Account {
            return Err(Code::BadRequest.because(format!("{} is a {}, and has no password", player.name, kind.name())));
        }
        let password = random_password();
        let hash = self.passwords.hash(&password).await?;
        let (mut tx, _) = self.begin_act(actor, id).await?;
        tx.set_password(id, &hash).await?;
        tx.revoke_tokens(id, None).await?;
        tx.delete_recovery_code(id).await?;
        tx.audit(actor, AuditAction::ResetPassword, Some(id), json!({}), self.store.now()).await?;
        self.commit_change(tx, id).await?;
        Ok(password)
    }

    /// An account's bots share its ban. Doing it again changes nothing.
    pub(crate) async fn set_ban(&self, actor: Actor, id: Uuid, is_banned: bool) -> Result<(), Problem> {
        actor.check_not_self(id)?;
        let (mut tx, _) = self.begin_act(actor, id).await?;
        let now = self.store.now();
        let mut changed = Vec::new();
        let bots = if is_banned { tx.staying_bots_of(id).await? } else { tx.bots_banned_with(id).await? };
        for player in [id].into_iter().chain(bots) {
            tx.touch_player(player, now).await?;
            if tx.player_record(player).await?.is_some_and(|record| record.is_banned != is_banned) {
                changed.push(player);
            }
        }
        if changed.is_empty() {
            return Ok(());
        }
        if is_banned && !actor.is_command_line() {
            check_not_last_administrator(&mut tx, id).await?;
        }
        if !is_banned && tx.role_of(id).await? == Some(StaffRole::Administrator) {
            tx.lock_roles().await?;
            tx.end_setup_links().await?;
        }
        for &player in &changed {
            tx.set_ban(player, is_banned, now).await?;
        }
        let action = if is_banned { AuditAction::BanPlayer } else { AuditAction::UnbanPlayer };
        tx.audit(actor, action, Some(id), json!({}), now).await?;
        self.commit_change(tx, id).await?;
        self.forget(|player| changed.contains(&player));
        Ok(())
    }
}
