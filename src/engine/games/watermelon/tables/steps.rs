//! Retrograde analysis of the positions after placing.
//!
//! Each position counts its steps that aren't yet known to lose. The counts are laid out by the *waiter's* set,
//! the reverse of the table, so that all the positions one step before a row of the table are one row of counts.
//! Taking back a step thus needs no symmetry, no lock and no memory beyond the nearest cache.

use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::{
    Captures, Class, MOST, Score, TableId, Tables,
    index::{self, Layout, bits, squeeze, unsqueeze},
};
use crate::{
    engine::tables::shared,
    rules::{
        Point,
        games::watermelon::board::{ALL, NEIGHBOURS, around, group, points},
    },
};

/// Added to the count of a position that can draw by a capture, so that it never runs out.
const CANNOT_LOSE: u8 = 100;

pub(super) fn solve(id: TableId, tables: &Tables, entries: &mut [u8]) {
    let mut sides: Vec<Side> = Class::all_in(id).map(|class| Side::new(class, tables, entries)).collect();
    for distance in 1.. {
        let decided: usize = sides.iter_mut().map(|side| side.step_back(distance, entries)).sum();
        if decided == 0 {
            break;
        }
    }
}

/// One class that is being solved.
struct Side {
    class: Class,
    waiters: Vec<Waiter>,
    /// Zero once a position is decided.
    open_steps: Vec<u8>,
}

impl Side {
    /// Counts the steps, and decides the positions whose best step captures.
    fn new(class: Class, tables: &Tables, entries: &mut [u8]) -> Side {
        let captures = Captures::new(class, tables).expect("less material is solved first");
        let (layout, entries) = (Layout::of(class), shared(&mut entries[class.start()..]));
        let waiters: Vec<Waiter> = index::rows(class.waiter).iter().copied().map(Waiter::new).collect();
        let movers = index::columns(class.waiter, class.mover);
        let mut open_steps = vec![0; waiters.len() * movers.len()];
        open_steps.par_chunks_mut(movers.len()).zip(&waiters).for_each(|(counts, waiter)| {
            for (count, &mover) in counts.iter_mut().zip(movers) {
                // A mover with no step has one move all the same: the pass.
                let mut quiet = waiter.steps(mover).max(1);
                let mut best = Score::LOST;
                waiter.for_each_capture(mover, |after, captured| {
                    quiet -= 1;
                    best = best.max(captures.score(unsqueeze(after, waiter.set), waiter.set, captured));
                });
                if best == Score::DRAW {
                    *count = quiet + CANNOT_LOSE;
                } else if best < Score::DRAW && quiet > 0 {
                    *count = quiet;
                } else {
                    for index in layout.indices(unsqueeze(mover, waiter.set), waiter.set) {
                        entries[index].store(best.byte(), Relaxed);
                    }
                }
            }
        });
        Side { class, waiters, open_steps }
    }

    /// Decides what follows from the positions at `distance`, and returns how many entries that is.
    fn step_back(&mut self, distance: u8, entries: &mut [u8]) -> usize {
        let (class, next) = (self.class, self.class.after(0));
        let (layout, ranks, movers) = (Layout::of(class), index::ranks(), index::columns(class.waiter, class.mover));
        let won = Score(i8::MAX - distance.cast_signed());
        let rows = entries[next.start()..][..next.len()].par_chunks(movers.len());
        let decide = |mut decided: [Vec<u32>; 2], ((row, counts), waiter): ((&[u8], &mut [u8]), &Waiter)| {
            for_each_at(row, won, |column| {
                let wins = Score::from_byte(row[column]) != won;
                let mut found = [0; 32];
                let mut length = 0;
                // Whether a step decides anything is a coin toss, so this is written without a branch.
                waiter.for_each_origin(movers[column], |mover| {
                    let count = &mut counts[usize::from(ranks[mover as usize])];
                    let left = if wins { 0 } else { count.saturating_sub(1) };
                    found[length % 32] = mover;
                    length += usize::from((left == 0) & (*count != 0));
                    *count = left;
                });
                for &mover in &found[..length] {
                    for index in layout.indices(unsqueeze(mover, waiter.set), waiter.set) {
                        decided[usize::from(wins)].push(index as u32);
                    }
                }
            });
            decided
        };
        let work = rows.zip(self.open_steps.par_chunks_mut(movers.len())).zip(&self.waiters);
        let decided: Vec<[Vec<u32>; 2]> = work.fold(Default::default, decide).collect();

        let entries = shared(&mut entries[class.start()..]);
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
            let differences = wanted.map(|byte| u64::from_le_bytes(*bytes) ^ u64::from_ne_bytes([byte; 8]));
            let [first, second] = differences.map(|lanes| !(((lanes & LOW_BITS) + LOW_BITS) | lanes | LOW_BITS));
            found |= (first | second) >> (7 - word);
        }
        while found != 0 {
            let bit = found.trailing_zeros() as usize;
            visit(block * 32 + bit % 8 * 8 + bit / 8);
            found &= found - 1;
        }
    }
    (row.len() - rest.len()..row.len()).filter(|column| wanted.contains(&row[*column])).for_each(visit);
}

/// The board as one set of the waiter's pieces leaves it. The mover's sets are squeezed.
struct Waiter {
    set: u32,
    neighbours: [u32; Point::COUNT],
    /// Each group, and the squeezed points around it.
    groups: ArrayVec<(u32, u32), { MOST as usize }>,
}

impl Waiter {
    fn new(set: u32) -> Waiter {
        let mut waiter = Waiter { set, neighbours: [0; _], groups: ArrayVec::new() };
        for (neighbours, point) in waiter.neighbours.iter_mut().zip(points(ALL & !set)) {
            *neighbours = squeeze(NEIGHBOURS[point.index()] & !set, set);
        }
        let mut rest = set;
        while let Some(point) = points(rest).next() {
            let group = group(set, point);
            waiter.groups.push((group, squeeze(around(group) & !set, set)));
            rest &= !group;
        }
        waiter
    }

    #[inline]
    fn steps(&self, mover: u32) -> u8 {
        points(mover).map(|from| (self.neighbours[from.index()] & !mover).count_ones() as u8).sum()
    }

    /// Gives the mover's set after each step that captures, and the pieces that it takes.
    #[inline]
    fn for_each_capture(&self, mover: u32, mut visit: impl FnMut(u32, u32)) {
        let last_gap = |gaps: u32| if gaps & gaps.wrapping_sub(1) == 0 { gaps } else { 0 };
        for to in points(self.groups.iter().fold(0, |all, (_, fence)| all | last_gap(fence & !mover))) {
            for from in bits(self.neighbours[to.index()] & mover) {
                let shut_in =
                    |(group, fence): &(u32, u32)| if fence & !(mover ^ from) == to.bit() { *group } else { 0 };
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
        let fences = self.groups.iter().fold(0, |all, (_, fence)| all | if fence & !mover == 0 { *fence } else { 0 });
        for to in points(mover & !fences) {
            bits(self.neighbours[to.index()] & !mover).for_each(|from| visit(mover ^ to.bit() ^ from));
        }
        if points(mover).fold(0, |all, point| all | self.neighbours[point.index()]) & !mover == 0 {
            visit(mover);
        }
    }
}
