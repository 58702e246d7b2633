use std::fmt;

use crate::{
    engine::tables::{TableId, TableLimits},
    rules::{
        GameKind,
        games::{kalah::Kalah, mancala::Capture},
    },
};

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

    pub(crate) fn table_id(self) -> TableId {
        TableId { game: GameKind::Kalah, number: 2 * self.pits as u32 + u32::from(self.needs_opposite) }
    }

    /// How many boards hold at most `seeds`.
    pub(crate) fn boards(self, seeds: usize) -> u64 {
        arrangements(seeds, 2 * self.pits + 1)
    }

    /// The seeds that a table of this many bytes covers.
    pub(crate) fn seeds_in(self, length: usize) -> Option<usize> {
        (0..=TableLimits::MOST_SEEDS).find(|seeds| self.boards(*seeds).div_ceil(2) == length as u64)
    }

    pub(super) fn capture(self) -> &'static str {
        if self.needs_opposite { "needs_opposite" } else { "always" }
    }
}

/// The name of its table.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "kalah-{}-{}", self.pits, self.capture())
    }
}

/// The ways to lay `seeds` in `holes`, or `u64::MAX` if there are more.
pub(super) fn arrangements(seeds: usize, holes: usize) -> u64 {
    let grow = |ways: u64, hole: usize| u64::try_from(u128::from(ways) * (seeds + hole) as u128 / hole as u128).ok();
    (1..holes).try_fold(1, grow).unwrap_or(u64::MAX)
}
