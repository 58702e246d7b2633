//! What the search needs to know of a position.

use crate::rules::{Move, MoveList, Seat};

/// One seed, in a score.
pub(crate) const UNIT: i32 = 64;
/// Added to the score of a side that can no longer fail to win.
pub(crate) const WIN: i32 = 1 << 20;
pub(super) const INFINITY: i32 = 4 * WIN;

/// Who must choose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turn {
    Of(Seat),
    Both,
    /// The score is the result.
    Over,
    /// The game goes on, but the search doesn't follow it.
    Cutoff,
}

/// A position, as the search needs it.
pub(crate) trait Node: Copy {
    /// The depth that a move costs. One that earns another costs 1.
    const TURN_DEPTH: i32;

    fn turn(&self) -> Turn;
    fn moves(&self, seat: Seat) -> MoveList;
    fn after(&self, seat: Seat, mv: Move) -> Self;
    /// The static evaluation, for seat 0.
    fn score(&self) -> i32;
    /// A well-mixed hash.
    fn key(&self) -> u64;
    /// The lead that wins about three games in four from here.
    fn clear_lead(&self) -> i32;

    /// Whether the seats are playing at once, so that a later secret choice may leave the result to chance.
    fn is_racing(&self) -> bool {
        false
    }

    /// The points that a score promises, from 0 to 1.
    fn expected_points(&self, score: i32) -> f64 {
        1.0 / (1.0 + (-f64::from(score) / f64::from(self.clear_lead())).exp())
    }

    /// The score that promises these points. It is never a sure one.
    fn score_for(&self, points: f64) -> i32 {
        let points = points.clamp(0.001, 0.999);
        ((points / (1.0 - points)).ln() * f64::from(self.clear_lead())) as i32
    }
}

/// Turns seat 0's score into this seat's, or back.
#[inline]
pub(crate) fn for_seat(seat: Seat, score: i32) -> i32 {
    if seat == Seat::First { score } else { -score }
}

/// The position after each of the seat's moves.
pub(crate) fn children<N: Node>(node: &N, seat: Seat) -> Vec<N> {
    node.moves(seat).into_iter().map(|mv| node.after(seat, mv)).collect()
}

/// The position after each pair of simultaneous choices, in rows by the move of `seat`.
pub(crate) fn pairs<N: Node>(node: &N, seat: Seat) -> Vec<N> {
    children(node, seat).iter().flat_map(|chosen| children(chosen, seat.other())).collect()
}

/// Adds a word to a hash, for [`Node::key`].
#[inline]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x2d35_8dcc_aa6c_78a5) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
