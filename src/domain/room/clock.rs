//! Both seats' clocks.

use super::event::Hold;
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
    /// Each seat's time. For a running clock, it is the time that was left when it began to lose any.
    left: [Millis; 2],
    /// When a running clock's allowance ends.
    runs_from: [Option<Millis>; 2],
    /// After an outage, a seat that is not back loses no time until then.
    pub held_until: [Millis; 2],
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
        Clocks { control, left: [initial(control); 2], runs_from: [None; 2], held_until: [0; 2] }
    }

    pub(super) fn is_running(&self) -> bool {
        self.runs_from != [None; 2]
    }

    pub(super) fn runs_for(&self, seat: Seat) -> bool {
        self.runs_from[seat].is_some()
    }

    /// When a running clock begins to lose time: after its allowance, and after any hold.
    fn charged_from(&self, seat: Seat) -> Option<Millis> {
        self.runs_from[seat].map(|from| from.max(self.held_until[seat]))
    }

    pub(super) fn left(&self, seat: Seat, now: Millis) -> Millis {
        let used = self.charged_from(seat).map_or(0, |from| (now - from).max(0));
        (self.left[seat] - used).max(0)
    }

    /// The least that the seat can have at the start of a later turn. By correspondence, a move ends any gift.
    pub(super) fn least_left(&self, seat: Seat, now: Millis) -> Millis {
        match self.control {
            Clock::Live { .. } => self.left(seat, now),
            Clock::Correspondence { .. } => self.left(seat, now).min(initial(self.control)),
        }
    }

    /// How long until a running clock begins to lose time.
    pub(super) fn allowance_left(&self, seat: Seat, now: Millis) -> Option<Millis> {
        self.charged_from(seat).map(|from| (from - now).max(0))
    }

    /// When a running clock reaches zero.
    pub(super) fn deadline(&self, seat: Seat) -> Option<Millis> {
        self.charged_from(seat).map(|from| from + self.left[seat])
    }

    /// Leaves a clock that already runs as it is.
    pub(super) fn start(&mut self, seat: Seat, from: Millis) {
        self.runs_from[seat].get_or_insert(from);
    }

    pub(super) fn stop(&mut self, now: Millis) {
        self.left = Seat::each(|seat| self.left(seat, now));
        self.runs_from = [None; 2];
    }

    /// The seat has moved.
    pub(super) fn press(&mut self, seat: Seat, now: Millis) {
        self.left[seat] = match self.control {
            Clock::Live { increment_s, .. } => self.left(seat, now) + Millis::from(increment_s) * SECOND,
            Clock::Correspondence { .. } => initial(self.control),
        };
        self.runs_from[seat] = None;
        self.resume(seat, now);
    }

    pub(super) fn add(&mut self, seat: Seat, gift: Millis) {
        self.left[seat] += gift;
    }

    pub(super) fn excuse(&mut self, seat: Seat, wait: Millis) {
        self.runs_from[seat] = self.charged_from(seat).map(|from| from + wait);
    }

    pub(super) fn credit(&mut self, outage: Millis) {
        self.runs_from = self.runs_from.map(|from| from.map(|from| from + outage));
    }

    /// The clocks as they stand `now`, with outages given back. `time_off` gives their length since some time.
    pub(super) fn after_outages(
        mut self,
        now: Millis,
        until: [Millis; 2],
        time_off: impl Fn(Millis) -> Millis,
    ) -> Hold {
        self.credit(time_off(Millis::MIN));
        self.held_until = self.held_until.map(|until| until + time_off(until));
        let allowance = self.runs_from.map(|from| from.map(|from| (from - now).max(0)));
        Hold { left: Seat::each(|seat| self.left(seat, now)), allowance, until }
    }

    pub(super) fn hold(&mut self, Hold { left, allowance, until }: Hold, now: Millis) {
        self.left = left;
        self.runs_from = allowance.map(|allowance| allowance.map(|allowance| now + allowance));
        self.held_until = until;
    }

    pub(super) fn resume(&mut self, seat: Seat, now: Millis) {
        self.held_until[seat] = self.held_until[seat].min(now);
    }
}
