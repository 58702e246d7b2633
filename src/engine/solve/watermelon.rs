//! Watermelon Chess by its tables. The draw rules that need a history are left out.

use super::Verdict;
use crate::{
    engine::Tables,
    rules::{Move, watermelon::Watermelon},
};

/// What a position is worth to the seat to move. The greater is the better: a quicker win, or a slower loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Value(i8);

impl Value {
    pub(crate) fn verdict(self) -> Verdict {
        Verdict::Draw
    }

    /// Steps of both seats up to and including the next capture. None for a draw, and while placing.
    pub(crate) fn to_capture(self) -> Option<u8> {
        None
    }
}

/// The value for `game.mover` of a game that no capture has ended. None without its table.
pub(crate) fn value(_tables: &Tables, _game: &Watermelon) -> Option<Value> {
    None
}

/// Each legal move, with what the position would be worth to the mover if that were its only move.
pub(crate) fn move_values(_tables: &Tables, _game: &Watermelon) -> Option<Vec<(Move, Value)>> {
    None
}
