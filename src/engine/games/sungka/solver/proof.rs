//! What is proved of a position's result. After a secret choice the result may rest on chance, so a position has
//! an outcome only if neither seat needs luck for it.

use crate::{
    engine::{Verdict, search::Equilibrium},
    rules::Seat,
};

/// Points that are closer than this are the same, but for rounding.
pub(crate) const ROUNDING: f64 = 1e-9;

/// Two lower bounds for each seat. One seat's are the other's upper bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proof {
    /// What each seat can make sure of, even if the other sees all its choices.
    pub(super) sure: [Verdict; 2],
    /// The points that each seat can expect against any play, by mixing its secret choices.
    points: [f64; 2],
}

impl Proof {
    pub(super) const NOTHING: Proof = Proof { sure: [Verdict::Loss; 2], points: [0.0; 2] };

    /// From seat 0's outcome.
    pub(crate) fn of_outcome(outcome: Verdict) -> Proof {
        Proof { sure: [outcome, outcome.reversed()], ..Proof::of_score(outcome.points()) }
    }

    /// From the points that seat 0 can expect.
    pub(crate) fn of_score(points: f64) -> Proof {
        Proof { points: [points, 1.0 - points], ..Proof::NOTHING }
    }

    pub(super) fn make_sure(&mut self, seat: Seat, verdict: Verdict) {
        self.sure[seat] = self.sure[seat].max(verdict);
        self.points[seat] = self.points[seat].max(verdict.points());
    }

    /// All that two proofs of one position show.
    pub(super) fn and(self, other: Proof) -> Proof {
        Proof {
            sure: Seat::each(|seat| self.sure[seat].max(other.sure[seat])),
            points: Seat::each(|seat| self.points[seat].max(other.points[seat])),
        }
    }

    /// The worst and the best that can happen to a seat that plays for a sure result, against one that does too.
    pub(crate) fn verdicts(&self, seat: Seat) -> [Verdict; 2] {
        [self.sure[seat], self.sure[seat.other()].reversed()]
    }

    pub(crate) fn outcome(&self, seat: Seat) -> Option<Verdict> {
        let [worst, best] = self.verdicts(seat);
        (worst == best).then_some(worst)
    }

    /// The least and the most that the seat's expected points can be.
    pub(crate) fn bounds(&self, seat: Seat) -> [f64; 2] {
        [self.points[seat], 1.0 - self.points[seat.other()]]
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.points[0] + self.points[1] > 1.0 - ROUNDING
    }
}

/// The proofs of all that can follow a position, in rows by seat 0's choice and columns by seat 1's. A seat that
/// isn't to move has one choice.
pub(crate) struct Matrix {
    pub(crate) entries: Vec<Proof>,
    pub(super) height: usize,
}

impl Matrix {
    pub(crate) fn is_exact(&self) -> bool {
        self.entries.iter().all(Proof::is_exact)
    }

    /// For each of the seat's choices, the entry for each of the other's.
    pub(crate) fn lines(&self, seat: Seat) -> Vec<Vec<Proof>> {
        let width = self.entries.len() / self.height;
        match seat {
            Seat::First => self.entries.chunks(width).map(<[Proof]>::to_vec).collect(),
            Seat::Second => (0..width).map(|at| self.entries[at..].iter().step_by(width).copied().collect()).collect(),
        }
    }

    /// The seat's best mix if all that is unproved goes against it. It is the `rows` of the result.
    pub(crate) fn safest_mix(&self, seat: Seat) -> Equilibrium {
        let lines = self.lines(seat);
        let payoffs: Vec<f64> = lines.iter().flatten().map(|entry| entry.points[seat]).collect();
        Equilibrium::of(&payoffs, lines.len())
    }

    /// What the entries prove of the position before them.
    pub(crate) fn proof(&self) -> Proof {
        let mut proof = Proof { points: Seat::each(|seat| self.safest_mix(seat).value), ..Proof::NOTHING };
        for seat in Seat::BOTH {
            for line in self.lines(seat) {
                proof.make_sure(seat, line.iter().map(|entry| entry.sure[seat]).fold(Verdict::Win, Verdict::min));
            }
        }
        proof
    }
}
