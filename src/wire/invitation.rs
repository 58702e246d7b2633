use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Player;

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"note": "The chess club", "most_uses": 20})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewInvitation {
    /// Whom it is for, in up to 200 characters. Only administrators see it.
    #[serde(default)]
    pub note: String,
    /// Up to 366 days. A week if left out.
    #[schema(minimum = 1, maximum = 31_622_400)]
    pub expires_in_s: Option<u32>,
    /// How many may join by it. Any number if left out.
    #[schema(minimum = 1, maximum = 1_000_000)]
    pub most_uses: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum InvitationStatus {
    Open,
    Expired,
    UsedUp,
    Revoked,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Invitation {
    pub id: Uuid,
    pub note: String,
    pub status: InvitationStatus,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    pub expires_at: Timestamp,
    pub uses: u32,
    /// Null for any number.
    #[schema(required)]
    pub most_uses: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct MadeInvitation {
    #[serde(flatten)]
    pub invitation: Invitation,
    /// Shown once: the server keeps only its hash. The link is `/join#` and then this.
    pub secret: String,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct InvitationPage {
    /// Newest first.
    pub invitations: Vec<Invitation>,
    #[schema(required)]
    pub next: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct InvitedPlayer {
    pub player: Player,
    #[schema(value_type = String, format = DateTime)]
    pub joined_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct InvitedPlayerPage {
    /// Newest first, without those who have been deleted since.
    pub players: Vec<InvitedPlayer>,
    #[schema(required)]
    pub next: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"invitation": "SECRET"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct InvitationSecret {
    /// What follows `/join#` in the link.
    pub invitation: String,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct InvitationCheck {
    pub status: InvitationStatus,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({}), json!({"name": "Ana"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewGuest {
    /// Up to 64 characters in any script, with no control characters. Left out or blank, one is made up.
    pub name: Option<String>,
    /// What follows `/join#` in an invitation's link. A closed site needs it.
    pub invitation: Option<String>,
    /// With `invitation`: a random secret of at least 16 characters. For a day, a call with the same two signs the same
    /// guest in and spends no use, so a lost answer loses nothing.
    #[schema(min_length = 16)]
    pub retry_key: Option<String>,
}
