//! Which move to try first.

use crate::engine::tables::kalah::board::{Board, Child, Row, Sower};

#[inline]
pub(super) fn promise<R: Row>(_: &Sower<R>, _: &Board<R>, pit: usize, child: &Child<R>, hinted: bool, _: i32) -> i32 {
    1000 * i32::from(hinted) + 100 * i32::from(child.again) + 10 * child.banked + pit as i32
}
