use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What stands on a board, as the wire shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(untagged, from = "AnyPosition")]
#[non_exhaustive]
pub enum Position {
    /// A mancala, such as Kalah or Sungka.
    Mancala(MancalaPosition),
    /// Watermelon Chess.
    Watermelon(WatermelonPosition),
    /// A board that a newer server knows and this program doesn't, as it was sent. No game here has one.
    // Skipped, to keep it out of the API's description. `AnyPosition` reads it.
    #[serde(skip_deserializing)]
    Other(serde_json::Value),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum AnyPosition {
    Mancala(MancalaPosition),
    Watermelon(WatermelonPosition),
    Other(serde_json::Value),
}

impl From<AnyPosition> for Position {
    fn from(position: AnyPosition) -> Position {
        match position {
            AnyPosition::Mancala(board) => Position::Mancala(board),
            AnyPosition::Watermelon(board) => Position::Watermelon(board),
            AnyPosition::Other(board) => Position::Other(board),
        }
    }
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
