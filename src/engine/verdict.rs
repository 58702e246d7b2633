use crate::rules::{Outcome, Seat};

/// How perfect play ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Verdict {
    /// The other seat wins.
    Loss,
    /// Neither seat wins.
    Draw,
    /// This seat wins.
    Win,
}

impl Verdict {
    /// By the sign of a margin or score.
    pub(crate) fn of(margin: i32) -> Verdict {
        match margin {
            ..0 => Verdict::Loss,
            0 => Verdict::Draw,
            1.. => Verdict::Win,
        }
    }

    pub(crate) fn for_seat(seat: Seat, outcome: Outcome) -> Verdict {
        outcome.winner.map_or(Verdict::Draw, |winner| if winner == seat { Verdict::Win } else { Verdict::Loss })
    }

    /// For the other seat.
    pub(crate) fn reversed(self) -> Verdict {
        Verdict::of(1 - self as i32)
    }

    pub(crate) fn points(self) -> f64 {
        f64::from(self as u8) / 2.0
    }
}
