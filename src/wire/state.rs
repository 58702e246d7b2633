use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Player;
use crate::rules::{Move, Outcome, Position, Seat, SeatMove, Step};

/// Where a room is in its life. The set may grow.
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
    /// A status that a newer server knows and this program doesn't.
    #[serde(other)]
    Other,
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
    #[serde(deserialize_with = "super::lenient::known_by_seat")]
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
    #[serde(deserialize_with = "super::lenient::known_ones")]
    pub last: Vec<SeatMove>,
    /// What `last` did. Animate it when `turn` has risen by one and `ply` has risen too.
    #[serde(deserialize_with = "super::lenient::steps")]
    pub steps: Vec<Step>,
    /// Your own Sungka choice while it waits for the other seat's. No one else is sent it.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "super::lenient::if_known")]
    pub secret: Option<Move>,
    /// The offers that stand. Left out when there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "super::lenient::known_ones")]
    pub offers: Vec<Offer>,
    /// While a takeback is asked for: how many moves it would undo, of both seats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub takeback_moves: Option<u32>,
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
    /// The offer that the latest change declined or withdrew.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "super::lenient::if_known")]
    pub ended_offer: Option<EndedOffer>,
    /// Left out unless the seats can give each other time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub more_time: Option<MoreTime>,
    /// True while a `claim` would abort the game rather than win it, because a seat has not moved yet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub claim_aborts: bool,
}

/// What `give_time` does in this game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct MoreTime {
    /// What one gift adds to the opponent's clock.
    pub ms: u64,
    /// How many gifts each seat has made.
    pub given: [u8; 2],
    /// How many gifts a seat may make in one game.
    pub most: u8,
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

/// An offer that no longer stands, and was not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct EndedOffer {
    /// What was proposed.
    pub kind: OfferKind,
    /// Who proposed it.
    pub seat: Seat,
    /// What became of it.
    pub how: OfferEnd,
}

/// How an offer ended. The set may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OfferEnd {
    /// By the other seat.
    Declined,
    /// By the seat that made it.
    Withdrawn,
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
