//! The text record of a match, in the manner of PGN. Pure. `docs/programmers/records.md` gives the format.

mod decode;
mod lex;
mod read;
mod result;
mod start;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;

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

/// Why a record can't be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(crate) struct RecordError {
    line: usize,
    cause: String,
}

impl RecordError {
    fn at(line: usize, cause: impl ToString) -> RecordError {
        RecordError { line, cause: cause.to_string() }
    }
}

/// A piece of a record, and the line that it stands on.
#[derive(Clone, Debug)]
struct Placed {
    line: usize,
    text: String,
}

impl Placed {
    fn refuse(&self, cause: impl ToString) -> RecordError {
        RecordError::at(self.line, cause)
    }
}
