use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Seat;

/// One thing that a move did. Applied in order to the position before it, a move's steps give the
/// position after it.
///
/// With `n` pits in a row, holes `0..n` are seat 0's pits, `n` is its store, `n+1..=2n` are seat 1's
/// pits and `2n+1` is its store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "step", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Step {
    /// The seat takes the `count` seeds of the pit it chose into its hand.
    #[non_exhaustive]
    Lift {
        /// Who sows.
        seat: Seat,
        /// The hole that is emptied.
        hole: u8,
        /// How many seeds it held.
        count: u16,
    },
    /// The seat takes up the pit in which its last shell fell.
    #[non_exhaustive]
    Relay {
        /// Who sows.
        seat: Seat,
        /// The hole that is emptied.
        hole: u8,
        /// How many shells it held.
        count: u16,
    },
    /// The seat drops one seed in each of these holes.
    #[non_exhaustive]
    Drop {
        /// Who sows.
        seat: Seat,
        /// In the order sown.
        #[schema(value_type = Vec<u16>)]
        holes: Vec<u8>,
    },
    /// Both hands drop together: each pair is one tick of the race, by seat.
    #[non_exhaustive]
    Ticks {
        /// For each tick, the hole that each seat drops a shell in.
        #[schema(value_type = Vec<Vec<u16>>)]
        holes: Vec<[u8; 2]>,
    },
    /// The seat banks the `count` seeds in these holes.
    #[non_exhaustive]
    Capture {
        /// Who captures.
        seat: Seat,
        /// The holes that are emptied.
        #[schema(value_type = Vec<u16>)]
        holes: Vec<u8>,
        /// How many seeds they held in all.
        count: u16,
    },
    /// The game is over, and the `count` seeds left in the seat's row go to its store.
    #[non_exhaustive]
    Sweep {
        /// Whose row is emptied.
        seat: Seat,
        /// How many seeds it held.
        count: u16,
    },
    /// The seat's last seed fell in its store, and it chooses again.
    #[non_exhaustive]
    Again {
        /// Who chooses again.
        seat: Seat,
    },
    /// The seat is out of the race.
    #[non_exhaustive]
    Stop {
        /// Who stops.
        seat: Seat,
    },
    /// The seat has no move and is passed over.
    #[non_exhaustive]
    Pass {
        /// Who is passed over.
        seat: Seat,
    },
    /// A new round begins from this board.
    #[non_exhaustive]
    Round {
        /// The new round's number, counted from 1.
        round: u8,
        /// Each seat's row, from its pit 1.
        pits: [Vec<u16>; 2],
        /// The shells in each seat's store.
        stores: [u16; 2],
        /// Each seat's pits that are out of play this round.
        burnt: [Vec<u16>; 2],
    },
    /// The seat puts a new piece on the point.
    #[non_exhaustive]
    Place {
        /// Whose piece it is.
        seat: Seat,
        /// The point's letter.
        point: char,
    },
    /// The seat moves a piece.
    #[non_exhaustive]
    Slide {
        /// Whose piece it is.
        seat: Seat,
        /// The letter of the point that it leaves.
        from: char,
        /// The letter of the point that it reaches.
        to: char,
    },
    /// A captured group of this seat's pieces leaves the board.
    #[non_exhaustive]
    Remove {
        /// Who loses the pieces.
        seat: Seat,
        /// The letters of the points that they stood on.
        points: String,
    },
    /// The board is turned round: each row and its store pass to the other seat, pit for pit.
    #[non_exhaustive]
    Swap {
        /// Who swaps.
        seat: Seat,
    },
    /// A step that a newer server knows and this program doesn't.
    #[serde(other)]
    Other,
}

impl Step {
    /// How many beats an animation of this step lasts: one for each drop or tick, eight to turn the board, else one.
    pub(crate) fn beats(&self) -> usize {
        match self {
            Step::Drop { holes, .. } => holes.len(),
            Step::Ticks { holes } => holes.len(),
            Step::Swap { .. } => 8,
            _ => 1,
        }
    }
}

/// Where a move reports its steps.
pub(crate) trait Trace {
    fn step(&mut self, step: impl FnOnce() -> Step);
    fn drop_one(&mut self, seat: Seat, hole: usize);
    fn drop_both(&mut self, holes: [usize; 2]);
}

/// The trace for search, which compiles to nothing.
pub(crate) struct Untraced;

impl Trace for Untraced {
    #[inline]
    fn step(&mut self, _: impl FnOnce() -> Step) {}
    #[inline]
    fn drop_one(&mut self, _: Seat, _: usize) {}
    #[inline]
    fn drop_both(&mut self, _: [usize; 2]) {}
}

impl Trace for Vec<Step> {
    fn step(&mut self, step: impl FnOnce() -> Step) {
        self.push(step());
    }

    fn drop_one(&mut self, seat: Seat, hole: usize) {
        match self.last_mut() {
            Some(Step::Drop { seat: sower, holes }) if *sower == seat => holes.push(hole as u8),
            _ => self.push(Step::Drop { seat, holes: vec![hole as u8] }),
        }
    }

    fn drop_both(&mut self, holes: [usize; 2]) {
        let tick = holes.map(|hole| hole as u8);
        match self.last_mut() {
            Some(Step::Ticks { holes }) => holes.push(tick),
            _ => self.push(Step::Ticks { holes: vec![tick] }),
        }
    }
}
