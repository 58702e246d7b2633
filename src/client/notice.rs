//! What the event stream reports to its program.

use serde::Deserialize;
use uuid::Uuid;

use super::{Error, Unknown, link::restarting};
use crate::{
    rules::{Outcome, Reason, Seat},
    wire::{Challenge, ChallengeStatus, Player, Problem, RoomSummary, if_known},
};

/// News of a player's challenges and games, or of the connection. After a reconnection, one may come twice.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Notice {
    /// A challenge from or to this player is new, or has changed.
    Challenge(Box<Challenge>),
    /// This player has a seat in a game that is being played. Each connection begins with all such games.
    #[non_exhaustive]
    GameStarted {
        /// The room to join.
        room: Uuid,
        /// This player's seat.
        seat: Seat,
        /// The game, its clock and its players. None for a game that this program doesn't know.
        summary: Option<Box<RoomSummary>>,
    },
    /// A game waits for this player.
    #[non_exhaustive]
    YourTurn {
        /// The game's room.
        room: Uuid,
        /// As in the room's state.
        turn: u32,
    },
    /// One of this player's games is over.
    #[non_exhaustive]
    GameEnded {
        /// The game's room.
        room: Uuid,
        /// How it ended.
        result: Outcome,
    },
    /// This player has a new name.
    Renamed(Player),
    /// Everything so far has been told.
    #[non_exhaustive]
    Synced {
        /// What [`Client::events_after`](super::Client::events_after) resumes from.
        cursor: String,
    },
    /// The connection is lost, and is being made again.
    Disconnected(Error),
    /// The connection is back. What happened meanwhile follows, and then `Synced`.
    Reconnected,
    /// A newer server sent something that this program doesn't know. If the rest of it can be used, that follows.
    Unknown(Unknown),
}

/// The frames that a stream gets when it has asked for neither the lobby nor the inbox.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum StreamFrame {
    Challenge {
        challenge: Box<Challenge>,
    },
    GameStarted {
        room: Uuid,
        seat: Seat,
        #[serde(deserialize_with = "if_known")]
        summary: Option<Box<RoomSummary>>,
    },
    YourTurn {
        room: Uuid,
        turn: u32,
    },
    GameEnded {
        room: Uuid,
        result: Outcome,
    },
    Player {
        player: Player,
    },
    Synced {
        cursor: String,
    },
    Error(Problem),
    Restarting,
}

/// The notice in a frame, and the part of it that is unknown. An error ends the connection.
pub(super) fn read_notice(text: &str) -> Result<(Notice, Option<Unknown>), Error> {
    let notice = match serde_json::from_str(text) {
        Ok(StreamFrame::Challenge { challenge }) => Notice::Challenge(challenge),
        Ok(StreamFrame::GameStarted { room, seat, summary }) => Notice::GameStarted { room, seat, summary },
        Ok(StreamFrame::YourTurn { room, turn }) => Notice::YourTurn { room, turn },
        Ok(StreamFrame::GameEnded { room, result }) => Notice::GameEnded { room, result },
        Ok(StreamFrame::Player { player }) => Notice::Renamed(player),
        Ok(StreamFrame::Synced { cursor }) => Notice::Synced { cursor },
        Ok(StreamFrame::Error(problem)) => return Err(problem.into()),
        Ok(StreamFrame::Restarting) => return Err(restarting()),
        Err(_) => Notice::Unknown(Unknown::whole(text)),
    };
    let field = match &notice {
        Notice::Challenge(challenge) if challenge.status == ChallengeStatus::Other => Some("challenge"),
        Notice::GameStarted { summary: None, .. } => Some("summary"),
        Notice::GameEnded { result, .. } if result.reason == Reason::Other => Some("result"),
        _ => None,
    };
    Ok((notice, field.map(|field| Unknown::within(text, vec![field]))))
}
