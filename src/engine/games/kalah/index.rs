//! A number for every board, with no gaps: by its seeds, the mover's seeds, the mover's row, and the other row.

use super::{
    board::{Board, Row},
    shape::arrangements,
};
use crate::rules::games::mancala::MAX_PITS;

/// Seed counts index these tables as bytes.
const COUNTS: usize = 256;

pub(crate) struct Index {
    pits: usize,
    /// The most seeds that a numbered board may hold.
    pub(crate) seeds: i32,
    /// By pit and the running total there: that pit's part of a row's rank.
    terms: [[u64; COUNTS]; MAX_PITS],
    /// How many rows hold so many seeds.
    rows: [u64; COUNTS],
    /// By the seeds of each row: the first such board.
    starts: Vec<[u64; COUNTS]>,
}

impl Index {
    /// Numbers as many boards as stay below `limit`.
    pub(crate) fn new(pits: usize, limit: u64) -> Index {
        use std::array::from_fn;
        let seeds = (0..COUNTS - 1).rfind(|seeds| arrangements(*seeds, 2 * pits + 1) <= limit).unwrap_or(0);
        let terms = from_fn(|pit| from_fn(|total| if total == 0 { 0 } else { arrangements(total - 1, pit + 2) }));
        let rows = from_fn(|seeds| arrangements(seeds, pits));
        let mut starts = vec![[0; COUNTS]; seeds + 1];
        let mut next = 0;
        for (own, other) in (0..=seeds).flat_map(|seeds| (0..=seeds).map(move |own| (own, seeds - own))) {
            starts[own][other] = next;
            next += rows[own] * rows[other];
        }
        Index { pits, seeds: seeds as i32, terms, rows, starts }
    }

    /// The row's seeds, and its rank among rows with as many. Moving seeds towards the store lowers the rank.
    #[inline]
    pub(super) fn rank<R: Row>(&self, row: R) -> (usize, u64) {
        let totals = row.running_totals();
        let terms = self.terms[..self.pits - 1].iter().enumerate().map(|(pit, terms)| terms[totals.pit(pit) % COUNTS]);
        (totals.pit(self.pits - 1) % COUNTS, terms.sum())
    }

    pub(super) fn start(&self, own_seeds: usize, other_seeds: usize) -> usize {
        self.starts[own_seeds][other_seeds] as usize
    }

    pub(super) fn row_count(&self, seeds: usize) -> usize {
        self.rows[seeds] as usize
    }

    #[inline]
    pub(crate) fn of<R: Row>(&self, board: &Board<R>) -> u64 {
        let (own_seeds, own) = self.rank(board.own);
        let (other_seeds, other) = self.rank(board.other);
        self.starts[own_seeds][other_seeds] + own * self.rows[other_seeds] + other
    }

    /// For each count up to `seeds`, the rows that hold it, by rank.
    pub(super) fn rows_by_seeds<R: Row>(&self, seeds: usize) -> Vec<Vec<R>> {
        let mut rows: Vec<Vec<R>> = (0..=seeds).map(|seeds| vec![R::only(0, seeds)]).collect();
        for pit in 1..self.pits {
            let with_pit = |seeds: usize| {
                let before = rows[..=seeds].iter().zip((0..=seeds).rev());
                before.flat_map(|(rows, here)| rows.iter().map(move |row| *row + R::only(pit, here))).collect()
            };
            rows = (0..=seeds).map(with_pit).collect();
        }
        rows
    }
}
