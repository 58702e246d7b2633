//! Appointing organisers, moderators and administrators.

use serde_json::json;
use uuid::Uuid;

use super::Players;
use crate::{
    domain::staff::Actor,
    store::PlayerKind,
    wire::{AuditAction, Code, Problem, StaffRole},
};

impl Players {
    /// The role is read afresh each time, so that a dismissal holds at once on every node.
    pub(crate) async fn actor(&self, player: Uuid, needed: StaffRole) -> Result<Actor, Problem> {
        Actor::of(player, self.store.role_of(player).await?, needed)
    }

    pub(crate) async fn set_role(&self, actor: Actor, player: Uuid, role: Option<StaffRole>) -> Result<(), Problem> {
        let (mut tx, kind) = self.begin_change(player).await?;
        if kind != PlayerKind::Account {
            return Err(Code::BadRequest.because(format!("only an account can have a role, not a {}", kind.name())));
        }
        let before = tx.role_of(player).await?;
        actor.check_power_over(before)?;
        if before != role {
            let now = self.store.now();
            tx.set_role(player, role, now).await?;
            tx.audit(actor, AuditAction::SetRole, Some(player), json!({"role": role}), now).await?;
        }
        self.commit_change(tx, player).await
    }
}
