//! Retrograde analysis of the positions after placing.
//!
//! Each position counts its steps that aren't yet known to lose. The counts are laid out by the *opponent's* set,
//! the reverse of the table, so that all the positions one step before a row of the table are one row of counts.
//! Taking back a step thus needs no symmetry, no lock and no memory beyond the nearest cache.

use std::{ops::ControlFlow, sync::atomic::Ordering::Relaxed};

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::{
    Class, Score, TableKey,
    atomic::as_atomic,
    class::Captures,
    index::{self, bits, squeeze, unsqueeze},
    key::MOST,
};
use crate::{
    engine::{Tables, tables::OnProgress},
    rules::{
        Point,
        games::watermelon::board::{ALL, NEIGHBOURS, around, group, points},
    },
};

/// Added to the count of a position that can draw by a capture, so that it never runs out.
const CANNOT_LOSE: u8 = 100;

pub(super) fn solve(key: TableKey, tables: &Tables, entries: &mut [u8], on_progress: OnProgress) -> ControlFlow<()> {
    let mut solvers: Vec<ClassSolver> =
        Class::all_in(key).map(|class| ClassSolver::new(class, tables, entries)).collect();
    for distance in 1_u8.. {
        // The last distance isn't known beforehand, but the first few are most of the work.
        on_progress(f64::from(distance) / (f64::from(distance) + 4.0))?;
        let decided: usize = solvers.iter_mut().map(|solver| solver.step_back(distance, entries)).sum();
        if decided == 0 {
            break;
        }
    }
    ControlFlow::Continue(())
}

/// One class that is being solved.
struct ClassSolver {
    class: Class,
    opponents: Vec<OpponentPieces>,
    /// Zero once a position is decided.
    open_steps: Vec<u8>,
}

impl ClassSolver {
    /// Counts the steps, and decides the positions whose best step captures.
    fn new(class: Class, tables: &Tables, entries: &mut [u8]) -> ClassSolver {
        let captures = Captures::new(class, tables).expect("less material is solved first");
        let layout = class.layout();
        let entries = as_atomic(&mut entries[class.start()..]);
        let opponents: Vec<OpponentPieces> =
            index::rows(class.opponent).iter().copied().map(OpponentPieces::new).collect();
        let movers = index::columns(class.opponent, class.mover);
        let mut open_steps = vec![0; opponents.len() * movers.len()];
        open_steps.par_chunks_mut(movers.len()).zip(&opponents).for_each(|(counts, opponent)| {
            for (count, &mover) in counts.iter_mut().zip(movers) {
                // A mover with no step has one move all the same: the pass.
                let mut quiet = opponent.steps(mover).max(1);
                let mut best = Score::LOST;
                opponent.for_each_capture(mover, |after, captured| {
                    quiet -= 1;
                    best = best.max(captures.score(unsqueeze(after, opponent.set), opponent.set, captured));
                });
                if best == Score::DRAW {
                    *count = quiet + CANNOT_LOSE;
                } else if best < Score::DRAW && quiet > 0 {
                    *count = quiet;
                } else {
                    for index in layout.indices(unsqueeze(mover, opponent.set), opponent.set) {
                        entries[index].store(best.byte(), Relaxed);
                    }
                }
            }
        });
        ClassSolver { class, opponents, open_steps }
    }

    /// Decides what follows from the positions at `distance`, and returns how many entries that is.
    fn step_back(&mut self, distance: u8, entries: &mut [u8]) -> usize {
        let class = self.class;
        let next = self.class.after(0);
        let layout = class.layout();
        let ranks = index::ranks();
        let movers = index::columns(class.opponent, class.mover);
        let won = Score(i8::MAX - distance.cast_signed());
        let rows = entries[next.start()..][..next.len()].par_chunks(movers.len());
        let decide = |mut decided: [Vec<u32>; 2], ((row, counts), opponent): ((&[u8], &mut [u8]), &OpponentPieces)| {
            for_each_at(row, won, |column| {
                let wins = Score::from_byte(row[column]) != won;
                let mut found = [0; 32];
                let mut length = 0;
                // Whether a step decides anything is unpredictable, so this is written without a branch.
                opponent.for_each_origin(movers[column], |mover| {
                    let count = &mut counts[usize::from(ranks[mover as usize])];
                    let left = if wins { 0 } else { count.saturating_sub(1) };
                    found[length % 32] = mover;
                    length += usize::from((left == 0) & (*count != 0));
                    *count = left;
                });
                for &mover in &found[..length] {
                    for index in layout.indices(unsqueeze(mover, opponent.set), opponent.set) {
                        decided[usize::from(wins)].push(index as u32);
                    }
                }
            });
            decided
        };
        let work = rows.zip(self.open_steps.par_chunks_mut(movers.len())).zip(&self.opponents);
        let decided: Vec<[Vec<u32>; 2]> = work.fold(Default::default, decide).collect();

        let entries = as_atomic(&mut entries[class.start()..]);
        let scores = [won.before_move(), Score(-won.0).before_move()];
        decided.par_iter().for_each(|decided| {
            for (indices, score) in decided.iter().zip(scores) {
                indices.iter().for_each(|index| entries[*index as usize].store(score.byte(), Relaxed));
            }
        });
        decided.iter().flatten().map(Vec::len).sum()
    }
}

/// Finds the columns that hold `won` or the loss at the same distance, eight at a time.
#[inline]
fn for_each_at(row: &[u8], won: Score, mut visit: impl FnMut(usize)) {
    const LOW_BITS: u64 = u64::from_ne_bytes([0x7f; 8]);
    let wanted = [won.byte(), Score(-won.0).byte()];
    let (blocks, rest) = row.as_chunks::<32>();
    for (block, bytes) in blocks.iter().enumerate() {
        if !bytes.iter().fold(false, |any, byte| any | (*byte == wanted[0]) | (*byte == wanted[1])) {
            continue;
        }
        let mut found = 0;
        for (word, bytes) in bytes.as_chunks::<8>().0.iter().enumerate() {
            let lanes_with = |byte: u8| {
                let differences = u64::from_le_bytes(*bytes) ^ u64::from_ne_bytes([byte; 8]);
                !(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS)
            };
            found |= (lanes_with(wanted[0]) | lanes_with(wanted[1])) >> (7 - word);
        }
        while found != 0 {
            let bit = found.trailing_zeros() as usize;
            visit(block * 32 + bit % 8 * 8 + bit / 8);
            found &= found - 1;
        }
    }
    (row.len() - rest.len()..row.len()).filter(|column| wanted.contains(&row[*column])).for_each(visit);
}

/// The board as one set of the opponent's pieces leaves it. The mover's sets are squeezed.
struct OpponentPieces {
    set: u32,
    neighbours: [u32; Point::COUNT],
    /// Each group, and the squeezed points around it.
    groups: ArrayVec<(u32, u32), { MOST as usize }>,
}

impl OpponentPieces {
    fn new(set: u32) -> OpponentPieces {
        let mut opponent = OpponentPieces { set, neighbours: [0; _], groups: ArrayVec::new() };
        for (neighbours, point) in opponent.neighbours.iter_mut().zip(points(ALL & !set)) {
            *neighbours = squeeze(NEIGHBOURS[point.index()] & !set, set);
        }
        let mut rest = set;
        while let Some(point) = points(rest).next() {
            let group = group(set, point);
            opponent.groups.push((group, squeeze(around(group) & !set, set)));
            rest &= !group;
        }
        opponent
    }

    #[inline]
    fn steps(&self, mover: u32) -> u8 {
        points(mover).map(|from| (self.neighbours[from.index()] & !mover).count_ones() as u8).sum()
    }

    /// Gives the mover's set after each step that captures, and the pieces that it takes.
    #[inline]
    fn for_each_capture(&self, mover: u32, mut visit: impl FnMut(u32, u32)) {
        let last_gap = |gaps: u32| if gaps & gaps.wrapping_sub(1) == 0 { gaps } else { 0 };
        for to in points(self.groups.iter().fold(0, |all, (_, border)| all | last_gap(border & !mover))) {
            for from in bits(self.neighbours[to.index()] & mover) {
                let shut_in =
                    |(group, border): &(u32, u32)| if border & !(mover ^ from) == to.bit() { *group } else { 0 };
                let captured = self.groups.iter().fold(0, |all, group| all | shut_in(group));
                if captured != 0 {
                    visit(mover ^ from ^ to.bit(), captured);
                }
            }
        }
    }

    /// Gives each set from which a pass, or a step that captures nothing, leads to `mover`.
    #[inline]
    fn for_each_origin(&self, mover: u32, mut visit: impl FnMut(u32)) {
        // A piece that stands by a shut group would have captured it, had it just come.
        let borders =
            self.groups.iter().fold(0, |all, (_, border)| all | if border & !mover == 0 { *border } else { 0 });
        for to in points(mover & !borders) {
            bits(self.neighbours[to.index()] & !mover).for_each(|from| visit(mover ^ to.bit() ^ from));
        }
        if points(mover).fold(0, |all, point| all | self.neighbours[point.index()]) & !mover == 0 {
            visit(mover);
        }
    }
}
