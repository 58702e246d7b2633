use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Player;

/// Something said in a room. It is no part of the game's log, and has no `seq`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct ChatLine {
    /// The same in the frame and in the room's history.
    pub id: Uuid,
    /// Who said it.
    pub from: Player,
    /// Who hears it.
    pub circle: Circle,
    /// As typed, or a ready phrase in English.
    pub text: String,
    /// The name of a ready phrase, to show in the reader's language.
    #[schema(required)]
    pub phrase: Option<String>,
    /// When it was said.
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

/// Until a game is over, its players and its spectators each talk among themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Circle {
    /// The two seats.
    Players,
    /// Those with no seat.
    Spectators,
    /// Both, after the game.
    Everyone,
}

/// Either `text` or `phrase`.
#[derive(Serialize, Deserialize, ToSchema)]
#[schema(examples(json!({"text": "Good game!"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewChatLine {
    /// Up to 500 characters.
    pub text: Option<String>,
    /// One of the room's `phrases`.
    pub phrase: Option<String>,
}

/// How far the caller has read a room's chat.
#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"line": "7c9e6679-7425-40de-944b-e07fc1f90ae7"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct ReadMark {
    /// The `id` of the last line read. Left out, it is the room's latest.
    pub line: Option<Uuid>,
}

/// What may be said.
// In order of strictness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ChatMode {
    /// Anything
    On,
    /// Only the ready phrases
    Phrases,
    /// Nothing
    Off,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct RoomChat {
    /// What the caller may say here.
    pub mode: ChatMode,
    /// The names of the ready phrases.
    pub phrases: Vec<&'static str>,
    /// The last 100 that the caller may hear, oldest first.
    pub lines: Vec<ChatLine>,
    /// The caller's class keeps some lines from them. A spectator's socket has no token and gets those too, so a
    /// spectator should answer a `chat` frame by reading this again.
    pub filtered: bool,
}
