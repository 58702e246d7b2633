use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

/// Someone who plays. The id is public, and is no credential.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Player {
    /// Never changes.
    pub id: Uuid,
    /// As the player typed it. Two players may share one.
    pub name: String,
}

/// A player, and the token that acts as them.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Session {
    /// Shown once: the server keeps only its hash.
    pub token: String,
    /// Whose token it is.
    pub player: Player,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Naming {
    /// Up to 64 characters in any script, with no control characters. Left out or blank, one is made up.
    #[serde(default)]
    pub name: Option<String>,
}

/// A short code that signs its player in on another device, once.
#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct SignInCode {
    /// Such as `7KQM-X2RD-94`. Letter case, spaces and dashes don't matter.
    pub code: String,
    #[schema(value_type = String, format = DateTime)]
    pub expires_at: Timestamp,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SignIn {
    /// A one-time code from another device.
    pub code: String,
}
