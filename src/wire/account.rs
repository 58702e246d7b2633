use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Player, Session};

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"name": "Ana", "password": "correct horse battery"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct Registration {
    /// Up to 64 characters in any script. Names that differ only by case, spacing or Unicode form are one name.
    pub name: String,
    /// 8 to 256 characters.
    pub password: String,
    /// What follows `/join#` in an invitation's link. A new player needs it on a closed site, and anyone while
    /// registration is closed. A guest spends a use only then, and none if they joined by an invitation.
    pub invitation: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"password": "correct horse battery", "new_password": "seven shells a pit"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct PasswordChange {
    /// The present one.
    pub password: String,
    pub new_password: String,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"password": "correct horse battery"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct Deletion {
    /// An account needs it; a guest has none.
    pub password: Option<String>,
}

/// Where a player is signed in: one token.
#[derive(Serialize, ToSchema)]
pub(crate) struct Device {
    pub id: Uuid,
    /// The `User-Agent` that signed in.
    #[schema(required)]
    pub user_agent: Option<String>,
    /// Whether it made this request.
    pub current: bool,
    #[schema(value_type = String, format = DateTime)]
    pub signed_in_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct DeviceList {
    /// Newest first.
    pub devices: Vec<Device>,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"name": "Sower"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewBot {
    /// As for any account.
    pub name: String,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct OwnedBot {
    pub player: Player,
    /// False once its token is revoked.
    pub has_token: bool,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct BotList {
    pub bots: Vec<OwnedBot>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct PlayerList {
    pub players: Vec<Player>,
}

/// How far to keep someone away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BlockLevel {
    /// Their chat is hidden.
    Mute,
    /// That, and no challenge, quick pairing or lobby game brings the two together.
    Block,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"level": "mute"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewBlock {
    pub level: BlockLevel,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Block {
    pub player: Player,
    pub level: BlockLevel,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct BlockList {
    pub blocks: Vec<Block>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct DeviceKey {
    /// It replaces the one that came with the session.
    pub device_key: String,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"password": "correct horse battery"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewRecoveryCode {
    pub password: String,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct RecoveryCode {
    /// Shown once: the server keeps only its hash. Letter case, spaces and dashes don't matter.
    pub code: String,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct RecoveryStatus {
    /// When the caller's recovery code was made. Null if they have none.
    #[schema(required, value_type = Option<String>, format = DateTime)]
    pub created_at: Option<Timestamp>,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"name": "Ana", "code": "CODE", "new_password": "correct horse battery"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct Recovery {
    /// The account's.
    pub name: String,
    /// Its recovery code.
    pub code: String,
    pub new_password: String,
}

/// The tokens in a page's own storage.
#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"tokens": ["TOKEN"], "current": "TOKEN"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct BrowserTokens {
    /// Of the player who plays now. Left out, the cookie says who that is.
    pub current: Option<String>,
    /// Of the guests whom the browser keeps.
    #[serde(default)]
    #[schema(max_items = 50)]
    pub tokens: Vec<String>,
    /// To revoke.
    #[serde(default)]
    #[schema(max_items = 50)]
    pub signed_out: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct BrowserSessions {
    /// The good tokens of the page and of its cookie. An account's is among them only while it plays.
    pub sessions: Vec<Session>,
    /// The id of the player who plays now.
    #[schema(required)]
    pub current: Option<Uuid>,
    /// Whether someone was playing, whose token is no longer good.
    pub was_signed_out: bool,
    /// The role of the player who plays now. Left out if they have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<super::StaffRole>,
}
