//! A match as a record states it.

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
    /// None if the game is unfinished.
    pub result: Option<Outcome>,
    pub imported: Imported,
}
