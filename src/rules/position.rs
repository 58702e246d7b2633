use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What stands on a board, as the wire shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Position {
    /// A mancala, such as Kalah or Sungka.
    Mancala(MancalaPosition),
    /// Watermelon Chess.
    Watermelon(WatermelonPosition),
}

/// A mancala board. Every pair is by seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct MancalaPosition {
    /// Each row from its pit 1.
    #[schema(min_items = 2, max_items = 2)]
    pub pits: [Vec<u16>; 2],
    /// The seeds banked.
    #[schema(min_items = 2, max_items = 2)]
    pub stores: [u16; 2],
    /// Sungka: the shells that a hand holds while the race waits for the other seat's choice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_hand: Option<[u16; 2]>,
    /// Sungka: the round, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<u8>,
    /// Sungka: the pits that are out of play this round.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub burnt: Option<[Vec<u16>; 2]>,
}

/// A Watermelon Chess board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct WatermelonPosition {
    /// Points `a` to `u`: a seat's digit, or `.` for an empty point.
    pub board: String,
    /// The pieces that each seat has yet to place.
    #[schema(min_items = 2, max_items = 2)]
    pub to_place: [u8; 2],
}
