//! The engine's answers.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::TableBuild;
use crate::rules::{Move, Seat};

/// How perfect play ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The other seat wins.
    Loss,
    /// Neither seat wins.
    Draw,
    /// This seat wins.
    Win,
}

/// What a position or a move is worth to one seat.
// Not named `Value`, which utoipa takes for any JSON.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Valuation {
    /// How perfect play ends. Null unless that is proved.
    #[serde(deserialize_with = "super::lenient::if_known")]
    #[schema(required)]
    pub outcome: Option<Verdict>,
    /// Whether every number here is proved. If not, `margin` is an estimate, and so is `score` without an `outcome`.
    pub exact: bool,
    /// In a mancala: the final difference of the stores, or that of this round if more may follow. Null for a
    /// choice that both seats make at once.
    #[schema(required)]
    pub margin: Option<i32>,
    /// Watermelon Chess, won or lost after placing: the steps of both seats up to and including the next capture.
    #[schema(required)]
    pub to_capture: Option<u8>,
    /// The points to expect: 1 for a win, a half for a draw.
    #[schema(minimum = 0, maximum = 1)]
    pub score: f64,
}

/// Every legal move of a position, valued.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Analysis {
    /// The position's value, for seat 0.
    pub value: Valuation,
    /// By seat, then best first. Empty once the game is over.
    #[serde(deserialize_with = "super::lenient::known_ones")]
    pub moves: Vec<ValuedMove>,
    /// Left out unless some of these values are estimates that tables may soon make exact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tables_coming: Option<TableBuild>,
}

/// A legal move, and what it is worth.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct ValuedMove {
    /// Who may play it.
    pub seat: Seat,
    /// The move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// For the seat that makes it.
    pub value: Valuation,
    /// Whether no other move of this seat is better. That is an estimate unless the position's value is `exact`.
    pub best: bool,
}
