//! Which move to try first. The weights were tuned for the fewest nodes in the proof of the standard game.

use crate::engine::games::kalah::board::{Child, Row};

const AGAIN: i32 = 100;
/// Sowing into the store from the nearest pit first leaves the others as they were.
const AGAIN_FROM_NEARER: i32 = 30;
const FROM_NEARER: i32 = 4;
const BANKED_SEED: i32 = 28;
const KEPT_SEED: i32 = 3;
const KEPT_MOVE: i32 = 6;

/// The higher goes first. `hinted` is for the move that proved an earlier bound of the same board.
#[inline]
pub(super) fn priority<R: Row>(pits: usize, pit: usize, child: &Child<R>, hinted: bool) -> i32 {
    if hinted {
        return i32::MAX;
    }
    let own = if child.again { child.board.own } else { child.board.other };
    let total = |row: R| row.running_totals().pit(pits - 1) as i32;
    i32::from(child.again) * (AGAIN + AGAIN_FROM_NEARER * pit as i32)
        + FROM_NEARER * pit as i32
        + BANKED_SEED * child.banked
        + KEPT_SEED * total(own)
        + KEPT_MOVE * total(own.full_pits())
}
