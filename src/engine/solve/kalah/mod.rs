//! Kalah by search. A margin is the final difference of the stores, for the seat to move.

use std::time::Instant;

use crate::{
    engine::Tables,
    rules::{Move, kalah::Kalah},
};

/// When a search gives up. The default is never, on one thread.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limit {
    pub(crate) nodes: Option<u64>,
    pub(crate) deadline: Option<Instant>,
    /// Threads that work beside the caller's.
    pub(crate) helpers: usize,
}

/// What a search proved: the margin is from `at_least` to `at_most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Solution {
    pub(crate) at_least: i32,
    pub(crate) at_most: i32,
    /// A move that reaches `at_least`.
    pub(crate) best: Move,
    pub(crate) nodes: u64,
}

impl Solution {
    /// The margin, if the search finished.
    pub(crate) fn exact(&self) -> Option<i32> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }
}

/// Keeps what it has proved from one search to the next, whatever their rules. The games must not be over.
pub(crate) struct Solver {}

impl Solver {
    /// `memory` is the size of the transposition table, in bytes.
    pub(crate) fn new(_tables: &Tables, _memory: usize) -> Solver {
        Solver {}
    }

    /// Looks for the exact margin. Whether the game is won is settled first.
    pub(crate) fn solve(&mut self, game: &Kalah, _limit: Limit) -> Solution {
        let first = game.board.row(game.mover.expect("the game is not over")).iter().take_while(|seeds| **seeds == 0);
        Solution { at_least: -288, at_most: 288, best: Move::Sow(first.count() as u8 + 1), nodes: 0 }
    }

    /// Asks only whether the mover can reach `margin`, which is far quicker: yes if `at_least` reaches it, and no if
    /// `at_most` doesn't.
    pub(crate) fn reach(&mut self, game: &Kalah, _margin: i32, limit: Limit) -> Solution {
        self.solve(game, limit)
    }

    /// A move that is proved to win, from the opening book or else by search.
    pub(crate) fn winning_move(&mut self, game: &Kalah, limit: Limit) -> Option<Move> {
        let solution = self.reach(game, 1, limit);
        (solution.at_least >= 1).then_some(solution.best)
    }
}
