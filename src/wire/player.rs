use std::fmt;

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
    /// As the player typed it. Two guests may share one.
    pub name: String,
    /// Left out for a guest, and for a built-in bot.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "super::lenient::if_known")]
    pub account: Option<Account>,
}

impl Player {
    pub(crate) fn guest(id: Uuid, name: String) -> Player {
        Player { id, name, account: None }
    }
}

/// The caller.
#[derive(Serialize, ToSchema)]
pub(crate) struct Me {
    #[serde(flatten)]
    pub player: Player,
    /// A teacher has named this player, who signs in with a card. Left out if false.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pupil: bool,
    /// This pupil plays and hears only their class. Left out if false.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub class_only: bool,
    /// Left out for a player who has none, and for a scoped token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<super::StaffRole>,
    /// Left out unless the token is a scoped one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<super::Scope>,
}

/// Who is behind an account. No two accounts share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Account {
    /// Someone with a password.
    Person,
    /// A program, which a person owns.
    Bot,
}

/// A player, and the token that acts as them.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Session {
    /// Shown once: the server keeps only its hash.
    pub token: String,
    /// Whose token it is.
    pub player: Player,
    /// Given for a password. Send it with later sign-ins from this device, and others' guessing won't delay them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device_key: Option<String>,
}

/// Never shows the token or the device's key.
impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("player", &self.player).finish_non_exhaustive()
    }
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[schema(examples(json!({"name": "Ana"})))]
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

/// Either `code`, or `name` and `password`.
#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"name": "Ana", "password": "correct horse battery"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct SignIn {
    /// A one-time code from another device.
    pub code: Option<String>,
    pub name: Option<String>,
    pub password: Option<String>,
    /// From an earlier sign-in on this device.
    pub device_key: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"guest_token": "TOKEN"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct Merge {
    /// A token of the guest's.
    pub guest_token: String,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Merged {
    /// How many games have become the account's: finished, unfinished and imported.
    pub games: u32,
}
