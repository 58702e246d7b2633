//! Solves the endgames in layers, each with one seed more than the last.
//!
//! The boards with so many seeds in each row are a grid, of the mover's rows by the other's. A move does the same to
//! all the boards on a line of that grid, so it is worked out once and then costs one look-up for each.

use std::{cell::Cell, ops::ControlFlow};

use rayon::prelude::*;

use super::endgames::code;
use crate::engine::{
    games::kalah::{
        board::{MoveGenerator, Row, Wide},
        index::Index,
        shape::Shape,
    },
    tables::OnProgress,
};

/// The entries for every board of at most `seeds`.
pub(crate) fn compute(shape: Shape, seeds: usize) -> Vec<u8> {
    compute_in_steps(shape, seeds, &|_| ControlFlow::Continue(())).expect("nothing breaks it off")
}

pub(super) fn compute_in_steps(shape: Shape, seeds: usize, on_progress: OnProgress) -> Option<Vec<u8>> {
    let index = Index::new(shape.pits, shape.boards(seeds));
    let builder = Builder { generator: MoveGenerator::new(shape, seeds), rows: index.rows_by_seeds(seeds), index };
    let mut takes = vec![0; (shape.boards(seeds) as usize).next_multiple_of(2)];
    let layer = |seeds: usize| builder.index.start(0, seeds)..shape.boards(seeds) as usize;
    for seeds in 1..=seeds {
        let (solved, rest) = takes.split_at_mut(layer(seeds).start);
        builder.solve_layer(seeds, solved, rest);
        on_progress(layer(seeds).end as f64 / takes.len() as f64).continue_value()?;
    }
    for seeds in 1..=seeds {
        takes[layer(seeds)].par_chunks_mut(1 << 16).for_each(|takes| {
            takes.iter_mut().for_each(|take| *take = code(*take, seeds));
        });
    }
    Some(takes.as_chunks().0.iter().map(|[first, second]| first | second << 4).collect())
}

struct Builder {
    generator: MoveGenerator<Wide>,
    index: Index,
    rows: Vec<Vec<Wide>>,
}

/// A move that banks nothing, between two ranks of a row.
struct QuietMove {
    from: u32,
    to: u32,
    /// A bit for the pit of the other row that must be empty, or the move would capture.
    unless_full: u16,
}

impl Builder {
    fn solve_layer(&self, seeds: usize, solved: &[u8], mut layer: &mut [u8]) {
        let size = |own: usize| self.index.row_count(own) * self.index.row_count(seeds - own);
        let mut grids: Vec<&mut [u8]> = (0..=seeds).filter_map(|own| layer.split_off_mut(..size(own))).collect();
        // With a row empty the game is over, and the mover takes its own.
        grids[seeds].fill(seeds as u8);
        let grids = &mut grids[1..seeds];
        grids.par_iter_mut().enumerate().for_each(|(at, grid)| self.bank(at + 1, seeds - at - 1, solved, grid));

        let (fewer, rest) = grids.split_at_mut(grids.len() / 2);
        let (even, more) = rest.split_at_mut(rest.len() - fewer.len());
        let pairs = fewer.iter_mut().zip(more.iter_mut().rev().map(Some)).chain(even.iter_mut().map(|it| (it, None)));
        // The largest pairs go first, so that the threads end together.
        pairs.collect::<Vec<_>>().into_iter().enumerate().rev().par_bridge().for_each(|(at, (grid, reverse))| {
            let grid = Cell::from_mut(*grid).as_slice_of_cells();
            let reverse = reverse.map_or(grid, |reverse| Cell::from_mut(*reverse).as_slice_of_cells());
            self.play_quietly(seeds - at - 1, at + 1, reverse, grid);
        });
    }

    /// For each row, a bit for each pit that holds seeds.
    fn full_pits(&self, seeds: usize) -> Vec<u16> {
        self.rows[seeds].iter().map(|row| self.generator.moves(*row).map(|pit| 1 << pit).sum::<u16>()).collect()
    }

    /// Gives each board of a grid the best of its moves that bank a seed, and so lead to a solved layer.
    fn bank(&self, own_seeds: usize, other_seeds: usize, solved: &[u8], grid: &mut [u8]) {
        let Shape { pits, needs_opposite } = self.generator.shape;
        let seeds = (own_seeds + other_seeds) as u8;
        let full_pits = self.full_pits(other_seeds);
        let lifts = (0..(own_seeds + 1) * pits).into_par_iter().map(|at| (at % pits, at / pits));
        let targets: Vec<[Vec<u32>; 2]> = lifts
            .map(|(pit, lifted)| {
                [false, true].map(|captures| self.targets(own_seeds, other_seeds, pit, lifted, captures))
            })
            .collect();
        grid.par_chunks_mut(full_pits.len()).zip(&self.rows[own_seeds]).with_min_len(64).for_each(|(line, &row)| {
            for pit in self.generator.moves(row) {
                let sowing = self.generator.sowing(pit, row.pit(pit));
                let lifted = row.pit(pit);
                let sown = row - Wide::only(pit, lifted) + sowing.own;
                let last = usize::from(sowing.last);
                let captures = last < pits && sown.pit(last) == 1;
                let rank = self.index.rank(if captures { sown - Wide::only(last, 1) } else { sown }).1 as usize;
                let boards = line.iter_mut().zip(&targets[lifted * pits + pit][usize::from(captures)]);
                if last == pits {
                    let width = self.index.row_count(other_seeds + self.index.rank(sowing.other).0);
                    let after = &solved[rank * width..];
                    boards.for_each(|(take, at)| *take = (sowing.banked + after[*at as usize]).max(*take));
                } else if captures && needs_opposite && sowing.banked == 0 {
                    for ((take, at), full) in boards.zip(&full_pits) {
                        let allowed = (full >> (pits - 1 - last)) as u8 & 1;
                        *take = ((seeds - solved[rank + *at as usize]) * allowed).max(*take);
                    }
                } else {
                    boards.for_each(|(take, at)| *take = (seeds - solved[rank + *at as usize]).max(*take));
                }
            }
        });
    }

    /// For each of the other's rows, the index that a move leads to, less the part for the mover's own rank.
    /// Empty for a move that can't be, or that banks nothing.
    fn targets(&self, own_seeds: usize, other_seeds: usize, pit: usize, lifted: usize, captures: bool) -> Vec<u32> {
        let pits = self.generator.shape.pits;
        let sowing = self.generator.sowing(pit, lifted);
        let last = usize::from(sowing.last);
        if lifted == 0 || if captures { last >= pits } else { sowing.banked == 0 } {
            return Vec::new();
        }
        let own_seeds = own_seeds - lifted + self.index.rank(sowing.own).0 - usize::from(captures);
        let target = |row: &Wide| {
            let mut row = row + sowing.other;
            if captures {
                row -= Wide::only(pits - 1 - last, row.pit(pits - 1 - last));
            }
            let (other_seeds, rank) = self.index.rank(row);
            match last == pits {
                true => self.index.start(own_seeds, other_seeds) + rank as usize,
                false => self.index.start(other_seeds, own_seeds) + rank as usize * self.index.row_count(own_seeds),
            }
        };
        self.rows[other_seeds].iter().map(|row| target(row) as u32).collect()
    }

    fn quiet_moves(&self, seeds: usize) -> Vec<QuietMove> {
        let Shape { pits, needs_opposite } = self.generator.shape;
        let mut moves = Vec::new();
        for (from, &row) in (0..).zip(&self.rows[seeds]) {
            for pit in self.generator.moves(row).filter(|pit| pit + row.pit(*pit) < pits) {
                let lifted = row.pit(pit);
                let last = pit + row.pit(pit);
                let to =
                    self.index.rank(row - Wide::only(pit, lifted) + self.generator.sowing(pit, lifted).own).1 as u32;
                if row.pit(last) > 0 || needs_opposite {
                    moves.push(QuietMove { from, to, unless_full: u16::from(row.pit(last) == 0) << (pits - 1 - last) });
                }
            }
        }
        moves
    }

    /// Adds the moves that bank nothing. They lead to and fro between a grid and its reverse, always to a lower rank,
    /// so a line of the one and then a column of the other find all that they need solved.
    fn play_quietly(&self, own_seeds: usize, other_seeds: usize, grid: &[Cell<u8>], reverse: &[Cell<u8>]) {
        let seeds = (own_seeds + other_seeds) as u8;
        let own_moves = self.quiet_moves(own_seeds);
        let other_moves = self.quiet_moves(other_seeds);
        let own_full = self.full_pits(own_seeds);
        let other_full = self.full_pits(other_seeds);
        let improve = |take: &Cell<u8>, reply: &Cell<u8>, blocked: u16| {
            take.set(take.get().max((seeds - reply.get()) * u8::from(blocked == 0)));
        };
        let mut own_moves = own_moves.iter().peekable();
        for (rank, line) in grid.chunks(other_full.len()).enumerate() {
            while let Some(own) = own_moves.next_if(|own| own.from as usize == rank) {
                let replies = reverse[own.to as usize..].iter().step_by(own_full.len());
                for ((take, reply), full) in line.iter().zip(replies).zip(&other_full) {
                    improve(take, reply, own.unless_full & full);
                }
            }
            for other in &other_moves {
                let take = &reverse[other.from as usize * own_full.len() + rank];
                improve(take, &line[other.to as usize], other.unless_full & own_full[rank]);
            }
        }
    }
}
