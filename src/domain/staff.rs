//! Who has power over whom.

use uuid::Uuid;

use crate::wire::{AuditAction, Code, Problem, StaffRole};

pub(crate) const ACTS_ON_PLAYERS: [AuditAction; 8] = [
    AuditAction::SetRole,
    AuditAction::AddAccount,
    AuditAction::RenamePlayer,
    AuditAction::UnlockName,
    AuditAction::BanPlayer,
    AuditAction::UnbanPlayer,
    AuditAction::DeletePlayer,
    AuditAction::ResetPassword,
];
const ACTS_ON_POSTS: [AuditAction; 4] = [
    AuditAction::TakeDownTournament,
    AuditAction::TakeDownGame,
    AuditAction::TakeDownChatLine,
    AuditAction::CloseReport,
];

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

    pub(crate) fn is_command_line(self) -> bool {
        self.player.is_none()
    }

    /// Which entries of the audit log they may read. None stands for all.
    pub(crate) fn visible_acts(self) -> Option<Vec<AuditAction>> {
        (self.role < StaffRole::Administrator).then(|| ACTS_ON_PLAYERS.into_iter().chain(ACTS_ON_POSTS).collect())
    }

    /// For a ban, which would lock the actor out, and for what their own account page asks a password for.
    pub(crate) fn check_not_self(self, player: Uuid) -> Result<(), Problem> {
        if self.player == Some(player) {
            return Err(Code::Forbidden.because("you can't do this to yourself").with_cause("not_to_yourself"));
        }
        Ok(())
    }

    /// A moderator has none over other moderators either, so that one can't silence the rest.
    pub(crate) fn check_power_over(self, role: Option<StaffRole>) -> Result<(), Problem> {
        if self.role == StaffRole::Administrator || role < Some(self.role) {
            return Ok(());
        }
        Err(Code::Forbidden
            .because("only an administrator may do this to a moderator or an administrator")
            .with_cause("no_power_over_staff"))
    }
}
