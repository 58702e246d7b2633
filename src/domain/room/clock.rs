//! Both seats' clocks.

use crate::{
    rules::{Seat, Step},
    support::time::{DAY, Millis, SECOND},
    wire::Clock,
};

/// The most lag that is forgiven on one move.
pub(crate) const MOST_LAG_MS: u16 = 1000;
/// A clock doesn't run while the last move is animated: this long for each beat of it, up to the longest.
const ANIMATION_BEAT: Millis = 60;
const LONGEST_ANIMATION: Millis = 8 * SECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Clocks {
    control: Clock,
    /// Each seat's time. For a running clock, it is the time that was left at `runs_from`.
    left: [Millis; 2],
    /// When a running clock begins to lose time: after its allowance.
    runs_from: [Option<Millis>; 2],
}

/// The time that a seat is not charged after these steps.
pub(super) fn allowance(steps: &[Step], lag_ms: u16) -> Millis {
    let beats: usize = steps.iter().map(Step::beats).sum();
    (beats as Millis * ANIMATION_BEAT).min(LONGEST_ANIMATION) + Millis::from(lag_ms.min(MOST_LAG_MS))
}

fn initial(control: Clock) -> Millis {
    match control {
        Clock::Live { initial_s, .. } => Millis::from(initial_s) * SECOND,
        Clock::Correspondence { days_per_move } => Millis::from(days_per_move) * DAY,
    }
}

impl Clocks {
    pub(super) fn new(control: Clock) -> Clocks {
        Clocks { control, left: [initial(control); 2], runs_from: [None; 2] }
    }

    pub(super) fn is_running(&self) -> bool {
        self.runs_from != [None; 2]
    }

    pub(super) fn left(&self, seat: Seat, now: Millis) -> Millis {
        let used = self.runs_from[seat].map_or(0, |from| (now - from).max(0));
        (self.left[seat] - used).max(0)
    }

    /// How long until a running clock begins to lose time.
    pub(super) fn allowance_left(&self, seat: Seat, now: Millis) -> Option<Millis> {
        self.runs_from[seat].map(|from| (from - now).max(0))
    }

    /// When a running clock reaches zero.
    pub(super) fn deadline(&self, seat: Seat) -> Option<Millis> {
        self.runs_from[seat].map(|from| from + self.left[seat])
    }

    /// Leaves a clock that already runs as it is.
    pub(super) fn start(&mut self, seat: Seat, from: Millis) {
        self.runs_from[seat].get_or_insert(from);
    }

    pub(super) fn stop(&mut self, now: Millis) {
        self.left = Seat::BOTH.map(|seat| self.left(seat, now));
        self.runs_from = [None; 2];
    }

    /// The seat has moved.
    pub(super) fn press(&mut self, seat: Seat, now: Millis) {
        self.left[seat] = match self.control {
            Clock::Live { increment_s, .. } => self.left(seat, now) + Millis::from(increment_s) * SECOND,
            Clock::Correspondence { .. } => initial(self.control),
        };
        self.runs_from[seat] = None;
    }

    pub(super) fn credit(&mut self, outage: Millis) {
        self.runs_from = self.runs_from.map(|from| from.map(|from| from + outage));
    }
}
