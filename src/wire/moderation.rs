use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{AuditAction, Player, StaffRole};

/// With `name` and `password` it makes an account. With neither, it appoints the caller's.
#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"secret": "SECRET", "name": "Ana", "password": "correct horse battery"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct FirstAdministrator {
    /// What follows the `#` of the link that the server printed.
    pub secret: String,
    pub name: Option<String>,
    pub password: Option<String>,
    /// Only say whether the link is still good.
    #[serde(default)]
    pub check_only: bool,
}

/// A player, as the staff see them.
#[derive(Serialize, ToSchema)]
pub(crate) struct ManagedPlayer {
    pub player: Player,
    /// `guest`, `account`, `bot`, `pupil` or `agent`. The set may grow.
    pub kind: &'static str,
    #[schema(required)]
    pub role: Option<StaffRole>,
    pub banned: bool,
    /// The name was forced, and only the staff can change it.
    pub name_locked: bool,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PlayerGroup {
    /// Those who have a role.
    Staff,
    Banned,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ManagedPlayerList {
    /// On a search's first page, the player whose id it is, or the account whose whole name it is.
    #[schema(required)]
    pub exact: Option<ManagedPlayer>,
    /// Newest first. A search reads only so many players for each page, so one may be empty and have a `next`.
    pub players: Vec<ManagedPlayer>,
    #[schema(required)]
    pub next: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct PlayerDetails {
    #[serde(flatten)]
    pub summary: ManagedPlayer,
    /// Whose bot it is.
    #[schema(required)]
    pub owner: Option<Player>,
    /// How many games they have finished.
    pub games: u64,
    /// How many classes they teach.
    pub classes: u32,
    /// Whether the caller has power over them.
    pub may_change: bool,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"name": "Player 7"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct ForcedName {
    /// Left out, a neutral one is made up, such as `Player 123456`.
    pub name: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"role": "moderator"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct Appointment {
    pub role: StaffRole,
    /// The caller's own. Appointing an administrator needs it.
    pub password: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"password": "correct horse battery"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct PasswordReset {
    /// The caller's own.
    pub password: String,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct GivenPassword {
    /// Shown once: the server keeps only its hash.
    pub password: String,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct AuditEntry {
    pub id: Uuid,
    #[schema(value_type = String, format = DateTime)]
    pub at: Timestamp,
    /// Null for the command line.
    #[schema(required)]
    pub actor: Option<Player>,
    pub action: AuditAction,
    /// The id of what it was done to.
    #[schema(required)]
    pub subject: Option<Uuid>,
    /// The subject under their present name, if it is a player.
    #[schema(required)]
    pub player: Option<Player>,
    /// A flat object, whose fields depend on the action.
    #[schema(value_type = Object)]
    pub details: Map<String, Value>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct AuditLog {
    /// Newest first.
    pub entries: Vec<AuditEntry>,
    #[schema(required)]
    pub next: Option<String>,
}
