use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Player;
use crate::rules::{Move, Outcome, Position, Seat, SeatMove, Step};

/// Where a room is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// A seat is free.
    Waiting,
    /// Both seats are taken, and there is no result.
    Playing,
    /// There is a result.
    Finished,
}

/// A room as it stands after one change, which is already on disk. Every pair is by seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct State {
    /// Rises by one with every change.
    pub seq: u32,
    /// Names the position that a move is meant for. It rises with every change of position, a takeback
    /// too, and is never used twice, unless the database has gone back in time.
    pub turn: u32,
    /// Where the room is in its life.
    pub status: Status,
    /// What stands on the board.
    pub position: Position,
    /// The seats that the game waits for: both in a Sungka race, and none unless it is being played.
    pub to_move: Vec<Seat>,
    /// Each seat's moves, in ascending order.
    pub legal: [Vec<Move>; 2],
    /// Null until the game is over.
    #[schema(required)]
    pub result: Option<Outcome>,
    /// Each seat's time as of sending, or null without a clock.
    #[schema(required)]
    pub clocks_ms: Option<[u64; 2]>,
    /// For each seat whose clock runs, how long from now until it starts to lose time; null for a clock
    /// that stands still. Left out without a clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub allowance_ms: Option<[Option<u64>; 2]>,
    /// Null for a free seat.
    pub players: [Option<Player>; 2],
    /// How many moves the match's `moves` holds. A takeback lowers it.
    pub ply: u32,
    /// The moves that led to this position: one, both choices of a race, or none at the start.
    pub last: Vec<SeatMove>,
    /// What `last` did. Animate it when `turn` has risen by one and `ply` has risen too.
    pub steps: Vec<Step>,
    /// Your own Sungka choice while it waits for the other seat's. No one else is sent it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret: Option<Move>,
    /// The offers that stand. Left out when there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "super::lenient::known_ones")]
    pub offers: Vec<Offer>,
    /// What each seat may do now, beside moving, resigning and answering an offer.
    pub may: [Vec<Action>; 2],
    /// In a rematch: the points of the series so far, this game included once it is over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<[f32; 2]>,
    /// The room of the agreed rematch, where both players already have their seats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rematch: Option<Uuid>,
    /// While a game by correspondence waits for a seat's first move: how long from now until it is aborted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_move_ms: Option<u64>,
}

/// What one seat can propose to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OfferKind {
    /// End the game as a draw.
    Draw,
    /// Undo the offerer's last move, and all that came after it.
    Takeback,
    /// Play again with the seats swapped.
    Rematch,
}

/// An offer that waits for its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Offer {
    /// What is proposed.
    pub kind: OfferKind,
    /// Who proposes it.
    pub seat: Seat,
}

/// Something that a seat may do now. The set may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Send `abort`, which cancels the invitation while the room waits.
    Abort,
    /// Offer a draw.
    Draw,
    /// Ask for a takeback.
    Takeback,
    /// Offer a rematch.
    Rematch,
    /// An action that a newer server knows and this program doesn't.
    #[serde(other)]
    Other,
}

/// Who is in the room. It is a hint, and is not stored.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Presence {
    /// Whether each seat has a socket open.
    pub connected: [bool; 2],
    /// How many sockets watch.
    pub spectators: u32,
    /// For each seat whose opponent is gone, how long from now until it may `claim` the game; else null.
    pub claim_in_ms: [Option<u64>; 2],
    /// While the server can't store moves: for how long it has been unable to. No clock is charged for that time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outage_ms: Option<u64>,
}
