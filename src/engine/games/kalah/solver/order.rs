//! Which move to try first. The weights were tuned for the fewest nodes in proofs of six-pit middle games.

use crate::engine::games::kalah::{
    board::{Child, Row},
    shape::Shape,
};

const AGAIN: i32 = 380;
/// Sowing into the store from the nearest pit first leaves the others as they were.
const AGAIN_FROM_NEARER: i32 = 95;
const FROM_NEARER: i32 = 4;
/// Less the gain that the mover needs, since banking at once is of most use to the side that is ahead.
const BANKED_SEED: i32 = 38;
const KEPT_SEED: i32 = 1;

/// The mover's row, if it moves again.
const OWN_AT_ONCE: RowWeights = RowWeights { full: 2, into_store: 15, within_row: 8, capture: 17 };
/// The mover's row, if the other side moves first.
const OWN_LATER: RowWeights = RowWeights { full: 2, into_store: 17, within_row: 8, capture: 6 };
const OTHER: RowWeights = RowWeights { full: 21, into_store: 25, within_row: 11, capture: 0 };

/// What the moves that a row is left with are worth.
struct RowWeights {
    /// For each pit that holds seeds.
    full: i32,
    /// For each pit whose last seed would fall in the store.
    into_store: i32,
    /// For each pit whose seeds would all stay in the row.
    within_row: i32,
    /// For each seed of the largest capture.
    capture: i32,
}

impl RowWeights {
    #[inline(always)]
    fn of<R: Row>(&self, Shape { pits, needs_opposite }: Shape, row: R, facing: R) -> i32 {
        let mut worth = 0;
        let mut capture = 0;
        for pit in 0..pits {
            let last = pit + row.pit(pit);
            let is_full = last > pit;
            let is_within_row = is_full & (last < pits);
            worth += self.full * i32::from(is_full)
                + self.into_store * i32::from(last == pits)
                + self.within_row * i32::from(is_within_row);
            let last = last.min(pits - 1);
            let taken = facing.pit(pits - 1 - last) as i32;
            let captures = is_within_row & (row.pit(last) == 0) & ((taken > 0) | !needs_opposite);
            capture = capture.max((taken + 1) * i32::from(captures));
        }
        worth + self.capture * capture
    }
}

/// The higher goes first. `needed_gain` is how many more of the seeds in play the mover must take than the other
/// side. `hinted` is for the move that proved an earlier bound of the same board.
#[inline]
pub(super) fn priority<R: Row>(shape: Shape, pit: usize, child: &Child<R>, needed_gain: i32, hinted: bool) -> i32 {
    match shape.pits {
        _ if hinted => i32::MAX,
        // With the usual size as a constant, the compiler unrolls the loops.
        6 => worth(Shape { pits: 6, ..shape }, pit, child, needed_gain),
        _ => worth(shape, pit, child, needed_gain),
    }
}

#[inline(always)]
fn worth<R: Row>(shape: Shape, pit: usize, child: &Child<R>, needed_gain: i32) -> i32 {
    let (own, other, weights) = match child.again {
        true => (child.board.own, child.board.other, OWN_AT_ONCE),
        false => (child.board.other, child.board.own, OWN_LATER),
    };
    i32::from(child.again) * (AGAIN + AGAIN_FROM_NEARER * pit as i32)
        + FROM_NEARER * pit as i32
        + (BANKED_SEED - needed_gain) * child.banked
        + KEPT_SEED * own.running_totals().pit(shape.pits - 1) as i32
        + weights.of(shape, own, other)
        - OTHER.of(shape, other, own)
}
