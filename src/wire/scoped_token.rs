use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

/// What a scoped token may do. `read` changes nothing. `play` also plays, challenges and chats. `organise` reads, opens
/// reserved rooms and runs tournaments, and takes no seat. The set may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scope {
    Read,
    Play,
    Organise,
}

impl Scope {
    pub(crate) const ALL: [Scope; 3] = [Scope::Read, Scope::Play, Scope::Organise];

    pub(crate) fn includes(self, other: Scope) -> bool {
        self == other || other == Scope::Read
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Scope::Read => "read",
            Scope::Play => "play",
            Scope::Organise => "organise",
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "League script", "scope": "organise"})))]
pub(crate) struct NewScopedToken {
    /// What it is for, in up to 64 characters. Only its owner sees it.
    pub name: String,
    pub scope: Scope,
}

/// A token that an account has made for a program.
#[derive(Serialize, ToSchema)]
pub(crate) struct ScopedToken {
    /// It names the token, and is no credential.
    pub id: Uuid,
    pub name: String,
    pub scope: Scope,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
    /// Up to a minute early. Null if it has never been used.
    #[schema(required, value_type = Option<String>, format = DateTime)]
    pub last_used_at: Option<Timestamp>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct IssuedToken {
    /// Shown once: the server keeps only its hash.
    pub token: String,
    #[serde(flatten)]
    pub details: ScopedToken,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ScopedTokenList {
    /// Newest first.
    pub tokens: Vec<ScopedToken>,
}
