//! A match as a record states it.

use uuid::Uuid;

use crate::{
    rules::{Outcome, SeatMove, Setup},
    wire::{Clock, Imported},
};

/// A record whose setup, moves and result have all been checked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    /// Resolved: every option is spelled out.
    pub setup: Setup,
    pub clock: Option<Clock>,
    pub moves: Vec<SeatMove>,
    /// How many of them the game began with.
    pub given_moves: usize,
    /// None if the game is unfinished.
    pub result: Option<Outcome>,
    pub imported: Imported,
}

/// One of a file's matches.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FiledMatch {
    /// Where it begins.
    pub line: usize,
    /// Its id where it was exported. A text record has none.
    pub id: Option<Uuid>,
    pub record: Record,
}
