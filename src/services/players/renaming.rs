//! Changing a name: by its player, or by force. A forced name is locked until the staff unlock it.

use serde_json::json;
use uuid::Uuid;

use super::{
    Identity, Players, account_name,
    name::{check_name_lock, is_neutral_name, random_neutral_name},
    name_key, name_taken, no_player,
};
use crate::{
    domain::staff::Actor,
    store::{PlayerKind, Tx},
    wire::{AuditAction, Code, Player, Problem},
};

impl Players {
    pub(crate) async fn rename_self(&self, caller: &Identity, typed: &str) -> Result<Player, Problem> {
        if caller.kind == PlayerKind::Pupil && typed != caller.player.name {
            return Err(Code::Forbidden
                .because("a pupil keeps the name on the class list")
                .with_cause("pupil_keeps_name"));
        }
        let id = caller.player.id;
        let name = self.allowed_name(&caller.player, typed).await?;
        let (mut tx, kind) = self.begin_change(id).await?;
        check_name_lock(&mut tx, id, &name).await?;
        self.write_name(&mut tx, id, kind, &name).await?;
        self.commit_change(tx, id).await?;
        Ok(Player { name, ..caller.player.clone() })
    }

    /// With no name given it makes up a neutral one. Doing it again changes nothing.
    pub(crate) async fn force_name(&self, actor: Actor, id: Uuid, typed: Option<&str>) -> Result<Player, Problem> {
        let player = self.record(id).await?.player;
        let name = match typed {
            Some(typed) => self.allowed_name(&player, typed).await?,
            None if is_neutral_name(&player.name) => player.name,
            None => self.free_neutral_name().await?,
        };
        let (mut tx, kind) = self.begin_act(actor, id).await?;
        let player = tx.player_record(id).await?.ok_or_else(|| no_player(id))?.player;
        if tx.locked_name(id).await?.as_ref() != Some(&name) {
            let now = self.store.now();
            self.write_name(&mut tx, id, kind, &name).await?;
            tx.replace_former_pupil_name(id, &player.name, &name).await?;
            tx.set_name_lock(id, Some(now)).await?;
            tx.audit(actor, AuditAction::RenamePlayer, Some(id), json!({"from": player.name, "to": name}), now).await?;
            self.commit_change(tx, id).await?;
        }
        Ok(Player { name, ..player })
    }

    pub(crate) async fn unlock_name(&self, actor: Actor, id: Uuid) -> Result<(), Problem> {
        let (mut tx, _) = self.begin_act(actor, id).await?;
        if tx.locked_name(id).await?.is_none() {
            return Ok(());
        }
        tx.set_name_lock(id, None).await?;
        tx.audit(actor, AuditAction::UnlockName, Some(id), json!({}), self.store.now()).await?;
        self.commit_change(tx, id).await
    }

    async fn free_neutral_name(&self) -> Result<String, Problem> {
        loop {
            let name = random_neutral_name();
            if !self.store.looks_like_an_account(&name).await? {
                return Ok(name);
            }
        }
    }

    async fn allowed_name(&self, player: &Player, typed: &str) -> Result<String, Problem> {
        match player.account {
            // A name from before a rule may be kept.
            _ if typed == player.name => Ok(player.name.clone()),
            None => self.guest_name(Some(typed)).await,
            Some(_) => Ok(account_name(typed)?.0.to_owned()),
        }
    }

    async fn write_name(&self, tx: &mut Tx, id: Uuid, kind: PlayerKind, name: &str) -> Result<(), Problem> {
        tx.set_player(id, name, kind, self.store.now()).await?;
        if kind == PlayerKind::Pupil {
            tx.set_listed_name(id, name).await?;
        }
        if matches!(kind, PlayerKind::Account | PlayerKind::Bot) && !tx.set_name_key(id, &name_key(name)).await? {
            return Err(name_taken(name));
        }
        Ok(())
    }
}
