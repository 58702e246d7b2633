//! Appointing organisers, moderators and administrators.

use serde_json::json;
use uuid::Uuid;

use super::{Identity, Players};
use crate::{
    domain::staff::Actor,
    store::{PlayerKind, Tx},
    wire::{Appointment, AuditAction, Code, Problem, StaffRole},
};

/// Refuses to take away the only administrator who can act. Call it with the player locked, and before other writes.
pub(super) async fn check_not_last_administrator(tx: &mut Tx, player: Uuid) -> Result<(), Problem> {
    if tx.role_of(player).await? != Some(StaffRole::Administrator) {
        return Ok(());
    }
    tx.lock_roles().await?;
    if tx.some_administrators().await? == [player] {
        return Err(Code::Forbidden
            .because("this is the last administrator: appoint another first")
            .with_cause("last_administrator"));
    }
    Ok(())
}

impl Players {
    /// The role is read afresh each time, so that a dismissal or a ban holds at once on every node.
    pub(crate) async fn actor(&self, caller: &Identity, needed: StaffRole) -> Result<Actor, Problem> {
        caller.require_sign_in()?;
        let player = caller.player.id;
        Actor::of(player, self.store.role_in_force(player).await?, needed)
    }

    /// Making an administrator needs the password, or else whoever borrowed a device could take the site for good.
    pub(crate) async fn appoint(
        &self,
        actor: Actor,
        caller: &Identity,
        player: Uuid,
        Appointment { role, password }: &Appointment,
    ) -> Result<(), Problem> {
        if *role == StaffRole::Administrator {
            let missing = || Code::BadRequest.because("appointing an administrator needs your own password");
            let password = password.as_deref().ok_or_else(missing)?;
            self.admit_own_attempt(caller)?;
            self.confirm_password(caller.player.id, password).await?;
        }
        self.set_role(actor, player, Some(*role)).await
    }

    /// Only the command line can leave the site with no administrator.
    pub(crate) async fn set_role(&self, actor: Actor, player: Uuid, role: Option<StaffRole>) -> Result<(), Problem> {
        let (mut tx, kind) = self.begin_change(player).await?;
        if kind != PlayerKind::Account {
            return Err(Code::BadRequest.because(format!("only an account can have a role, not a {}", kind.name())));
        }
        let before = tx.role_of(player).await?;
        actor.check_power_over(before)?;
        if before == role {
            return Ok(());
        }
        if !actor.is_command_line() {
            check_not_last_administrator(&mut tx, player).await?;
        }
        if role.is_some() {
            tx.lock_roles().await?;
            tx.end_setup_links().await?;
        }
        let now = self.store.now();
        tx.set_role(player, role, now).await?;
        tx.audit(actor, AuditAction::SetRole, Some(player), json!({"role": role}), now).await?;
        self.commit_change(tx, player).await
    }
}
