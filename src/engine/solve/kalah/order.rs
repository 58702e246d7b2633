//! Which move to try first.

use crate::engine::tables::kalah::board::{Child, Row};

/// `hinted` is for the move that proved an earlier bound of the same board.
#[inline]
pub(super) fn promise<R: Row>(_: usize, pit: usize, child: &Child<R>, hinted: bool) -> i32 {
    1000 * i32::from(hinted) + 100 * i32::from(child.again) + 10 * child.banked + pit as i32
}
