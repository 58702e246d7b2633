//! Who has power over whom.

use uuid::Uuid;

use crate::wire::{Code, Problem, StaffRole};

/// Whoever does an act of power.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Actor {
    /// None for the command line.
    pub player: Option<Uuid>,
    pub role: StaffRole,
}

impl Actor {
    pub(crate) const COMMAND_LINE: Actor = Actor { player: None, role: StaffRole::Administrator };

    /// Refuses a player whose role is less than `needed`.
    pub(crate) fn of(player: Uuid, role: Option<StaffRole>, needed: StaffRole) -> Result<Actor, Problem> {
        match role {
            Some(role) if role >= needed => Ok(Actor { player: Some(player), role }),
            _ if needed == StaffRole::Administrator => {
                Err(Code::Forbidden.because("only an administrator may do this").with_cause("needs_administrator"))
            }
            _ => Err(Code::Forbidden.because("only a moderator may do this").with_cause("needs_moderator")),
        }
    }

    /// A moderator has none over other moderators either: a reset password would let them act in a colleague's name.
    pub(crate) fn check_power_over(self, role: Option<StaffRole>) -> Result<(), Problem> {
        if self.role == StaffRole::Administrator || role < Some(self.role) {
            return Ok(());
        }
        Err(Code::Forbidden
            .because("only an administrator may do this to a moderator or an administrator")
            .with_cause("no_power_over_staff"))
    }
}
