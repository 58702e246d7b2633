//! The pace of games between built-in bots. Nobody slows them, so they would take all that the database can do.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::timing::Urgency;

/// Between one such move and the next, in any room.
const GAP: Duration = Duration::from_millis(2);
/// Any move may wait this long, since no clock runs while the move before it is animated.
const FREE_WAIT: Duration = Duration::from_millis(50);

/// Holds the time of the next free turn.
pub(super) struct Pace(Mutex<Instant>);

impl Pace {
    pub(super) fn new() -> Pace {
        Pace(Mutex::new(Instant::now()))
    }

    /// When the move may go ahead: in its turn, or sooner if that would cost over half of the time that it can spare.
    pub(super) fn reserve(&self, urgency: Urgency) -> Instant {
        let spare = urgency.late_at() - urgency.asked_at;
        let latest = urgency.asked_at + FREE_WAIT.max(spare / 2);
        let mut next = self.0.lock();
        let turn = urgency.asked_at.max(*next);
        if turn <= latest {
            *next = turn + GAP;
        }
        turn.min(latest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_take_turns_unless_their_clocks_are_short() {
        let pace = Pace::new();
        let untimed = Urgency { asked_at: Instant::now(), share: None, owed_to_opponent: None };
        let wait = |urgency: Urgency| pace.reserve(urgency) - urgency.asked_at;
        assert!((0..1000).all(|ahead| wait(untimed) == ahead * GAP));
        assert_eq!(wait(Urgency { share: Some(Duration::from_secs(1)), ..untimed }), Duration::from_millis(500));
        assert_eq!(wait(Urgency { share: Some(Duration::ZERO), ..untimed }), FREE_WAIT);
        assert_eq!(wait(untimed), 1000 * GAP);
    }
}
