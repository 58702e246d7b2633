use std::fmt;

use crate::engine::Verdict;

/// A position's value to the mover: 0 for a draw, else ±(127 − the moves to the next capture, that one included).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(pub(super) i8);

impl Score {
    pub(crate) const DRAW: Score = Score(0);
    /// The mover has too few pieces.
    pub(crate) const LOST: Score = Score(-i8::MAX);

    pub(super) fn from_byte(byte: u8) -> Score {
        Score(byte.cast_signed())
    }

    pub(super) fn byte(self) -> u8 {
        self.0.cast_unsigned()
    }

    pub(crate) fn verdict(self) -> Verdict {
        Verdict::of(self.0.into())
    }

    pub(crate) fn distance(self) -> Option<u8> {
        (self != Score::DRAW).then(|| self.0.unsigned_abs().abs_diff(127))
    }

    /// For the other side, one move earlier, when that move captured nothing.
    #[inline]
    pub(crate) fn before_move(self) -> Score {
        Score(self.0.signum().wrapping_sub(self.0))
    }

    #[inline]
    pub(crate) fn before_capture(self) -> Score {
        Score(self.0.signum() * -126)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.distance() {
            None => write!(f, "a draw"),
            Some(distance) => write!(f, "a {} in {distance}", if self.0 > 0 { "win" } else { "loss" }),
        }
    }
}
