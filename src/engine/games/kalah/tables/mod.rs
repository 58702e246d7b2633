//! Kalah endgames: the mover's *take* of the seeds still in the pits, for every board with few enough of them.
//!
//! The stores don't change the best play, so they are no part of a position here.

pub(crate) mod board;
mod build;
pub(crate) mod index;
mod verify;

use std::fmt;

pub(crate) use build::compute;
pub(crate) use verify::verify;

use crate::engine::tables::{TableId, Tables};
use crate::rules::games::{kalah::Kalah, mancala::Capture};

/// The most seeds that a table may cover: with six pits, 1.25 billion boards.
pub(crate) const MOST_SEEDS: usize = 24;

/// The rules that matter once a game is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shape {
    pub(crate) pits: usize,
    pub(crate) needs_opposite: bool,
}

impl Shape {
    /// Those whose tables have files.
    pub(crate) const STANDARD: [Shape; 2] =
        [Shape { pits: 6, needs_opposite: false }, Shape { pits: 6, needs_opposite: true }];

    pub(crate) fn of(game: &Kalah) -> Shape {
        Shape { pits: game.board.pits(), needs_opposite: game.capture == Capture::NeedsOpposite }
    }

    /// How many boards hold at most `seeds`.
    pub(crate) fn boards(self, seeds: usize) -> u64 {
        index::arrangements(seeds, 2 * self.pits + 1)
    }

    /// The seeds that a table of this many bytes covers.
    pub(crate) fn seeds_in(self, length: usize) -> Option<usize> {
        (0..=MOST_SEEDS).find(|seeds| self.boards(*seeds).div_ceil(2) == length as u64)
    }

    fn capture(self) -> &'static str {
        if self.needs_opposite { "needs_opposite" } else { "always" }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.pits, self.capture())
    }
}

/// A take is from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) low: i32,
    pub(crate) high: i32,
}

/// An entry has four bits, so above 15 seeds its extremes stand for all the rare takes beyond them.
const TOP_CODE: i32 = 15;

#[inline]
fn take_of_code_zero(seeds: i32) -> i32 {
    (seeds - (TOP_CODE - 1)).max(0) / 2
}

fn code(take: u8, seeds: usize) -> u8 {
    (i32::from(take) - take_of_code_zero(seeds as i32)).clamp(0, TOP_CODE) as u8
}

/// One shape's table.
#[derive(Clone, Copy)]
pub(crate) struct Endgames<'a> {
    entries: &'a [u8],
    /// Every board with at most this many is here.
    pub(crate) seeds: i32,
}

impl Endgames<'_> {
    /// Without a table, only the empty board is covered.
    pub(crate) fn of(tables: &Tables, shape: Shape) -> Endgames<'_> {
        let entries = tables.get(TableId::Endgames(shape)).unwrap_or(&[0]);
        Endgames { entries, seeds: shape.seeds_in(entries.len()).expect("lengths are checked") as i32 }
    }

    #[inline]
    pub(crate) fn entry(&self, index: u64) -> &u8 {
        &self.entries[(index / 2) as usize]
    }

    #[inline]
    pub(crate) fn take(&self, index: u64, seeds: i32) -> Bounds {
        let code = i32::from(self.entry(index) >> (index % 2 * 4)) & TOP_CODE;
        let take = take_of_code_zero(seeds) + code;
        Bounds { low: if code == 0 { 0 } else { take }, high: if code == TOP_CODE { seeds } else { take } }
    }
}
