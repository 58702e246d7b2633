use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Action, ChatLine, OfferKind, Player, Presence, Problem, State};
use crate::rules::{Seat, Setup};

/// A frame from a client. It may also carry an `id`, a number or a string, which its error repeats.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(examples(
    json!({"type": "move", "turn": 0, "move": "3"}),
    json!({"type": "join", "token": "TOKEN"}),
    json!({"type": "watch"}),
    json!({"type": "resign"}),
    json!({"type": "abort"}),
    json!({"type": "claim"}),
    json!({"type": "offer", "kind": "draw"}),
    json!({"type": "accept", "kind": "draw"}),
    json!({"type": "decline", "kind": "takeback"}),
    json!({"type": "withdraw", "kind": "rematch"}),
    json!({"type": "ping"}),
    json!({"type": "give_time", "given": 0}),
))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Command {
    /// Take my seat if I have one, else the free one. A spectator may send it too.
    #[non_exhaustive]
    Join {
        /// The player's token. A scoped one needs `play`.
        #[serde(deserialize_with = "token")]
        token: String,
    },
    /// Follow the game without a seat. On a closed site the frame also needs a member's `token`.
    Watch,
    /// Play a move in the position that `turn` names. Sending it again is safe.
    #[non_exhaustive]
    Move {
        /// The `turn` of the state that the move answers.
        #[serde(deserialize_with = "turn")]
        turn: i64,
        /// The move as text, such as `3` or `u-q`.
        #[serde(rename = "move", deserialize_with = "move_text")]
        mv: String,
    },
    /// Give up the game.
    Resign,
    /// Call off a game in which not both have moved, or an invitation that nobody has taken.
    Abort,
    /// End the game of an opponent who has been gone for long enough. It is a win, unless the state has `claim_aborts`.
    Claim,
    /// Make an offer. One that crosses the same offer of a draw or a rematch accepts it.
    Offer {
        /// What is proposed.
        kind: OfferKind,
    },
    /// Accept the other seat's offer.
    Accept {
        /// Which offer.
        kind: OfferKind,
    },
    /// Decline the other seat's offer.
    Decline {
        /// Which offer.
        kind: OfferKind,
    },
    /// Withdraw my own offer.
    Withdraw {
        /// Which offer.
        kind: OfferKind,
    },
    /// Ask for a `pong`. It is for browsers, which can't see WebSocket pings.
    Ping,
    /// Add time to the opponent's clock, as the state's `more_time` says. Sending it again is safe.
    GiveTime {
        /// My seat's number in `more_time.given`, which tells a new gift from a resend.
        #[serde(deserialize_with = "given")]
        given: u8,
    },
}

/// Never shows the token.
impl fmt::Debug for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Command::Join { .. } => f.debug_struct("Join").finish_non_exhaustive(),
            Command::Watch => f.write_str("Watch"),
            Command::Move { turn, mv } => f.debug_struct("Move").field("turn", turn).field("mv", mv).finish(),
            Command::Resign => f.write_str("Resign"),
            Command::Abort => f.write_str("Abort"),
            Command::Claim => f.write_str("Claim"),
            Command::Offer { kind } => f.debug_struct("Offer").field("kind", kind).finish(),
            Command::Accept { kind } => f.debug_struct("Accept").field("kind", kind).finish(),
            Command::Decline { kind } => f.debug_struct("Decline").field("kind", kind).finish(),
            Command::Withdraw { kind } => f.debug_struct("Withdraw").field("kind", kind).finish(),
            Command::Ping => f.write_str("Ping"),
            Command::GiveTime { given } => f.debug_struct("GiveTime").field("given", given).finish(),
        }
    }
}

/// Inside a tagged enum, serde's errors don't say which field is at fault.
macro_rules! named_fields {
    ($($reader:ident: $type:ty, $expectation:literal;)+) => {$(
        fn $reader<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<$type, D::Error> {
            <$type>::deserialize(deserializer).map_err(|_| serde::de::Error::custom($expectation))
        }
    )+};
}

named_fields! {
    token: String, "token must be a string";
    given: u8, "given must be your seat's number in the state's more_time.given";
    turn: i64, "turn must be a whole number";
    move_text: String, "move must be a string, such as \"3\" or \"u-q\"";
}

/// [`Frame::Joined`] as it is sent. That variant is public, and so can't gain the field.
#[derive(Serialize)]
#[serde(tag = "type", rename = "joined")]
pub(crate) struct Joined<'a> {
    pub seat: Option<Seat>,
    pub setup: &'a Setup,
}

/// A frame from the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Frame {
    /// The answer to `join` or `watch`. A `state` follows at once.
    Joined {
        /// Null for a spectator.
        #[schema(required)]
        seat: Option<Seat>,
    },
    /// The room after a change.
    State(Box<State>),
    /// Who is in the room.
    Presence(Presence),
    /// Something was said, by `POST /rooms/{id}/chat`.
    Chat(Box<ChatLine>),
    /// A command was refused. The socket stays open.
    Error {
        /// The code and the cause.
        #[serde(flatten)]
        problem: Problem,
        /// The command's `id`, if it had one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        id: Option<serde_json::Value>,
    },
    /// The answer to `ping`.
    Pong,
    /// The server is stopping, and closes this socket with code 1012. Connect again, and resend.
    Restarting,
    /// A seated player was renamed, banned or deleted, or a rematch became impossible or possible. These replace the
    /// same fields of the last `state`.
    #[non_exhaustive]
    Players {
        /// Null for a free seat.
        players: Box<[Option<Player>; 2]>,
        /// What each seat may do now.
        may: [Vec<Action>; 2],
    },
    /// An author of earlier chat was renamed, banned or deleted, a class's rules have changed, or a pupil has said
    /// something that only their class may hear. Read the chat again.
    ChatChanged,
    /// A frame that a newer server knows and this program doesn't.
    #[serde(other)]
    Other,
}
