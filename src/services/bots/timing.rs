//! How a bot spends its clock.

use std::time::{Duration, Instant};

use crate::{domain::room::Room, engine::Level, rules::Seat, support::time::Millis, wire::Clock};

/// A move may take this fraction of the time left, so the clock never runs out.
const MOVES_TO_GO: Millis = 30;
/// Kept back for storing the moves still to come.
const RESERVE: Millis = 500;

/// A move with no clock gives way to those with one, for this long at most.
const UNTIMED_WAIT: Duration = Duration::from_secs(60);
/// Up to this many moves with no clock may think in full; more share their time.
const UNHURRIED_MOVES: u32 = 3;

/// None without a clock.
pub(super) fn share_of_clock(room: &Room, seat: Seat, now: Millis) -> Option<Duration> {
    let spare = (room.time_left(seat, now)? - RESERVE).max(0);
    let increment = match room.settings.clock {
        Some(Clock::Live { increment_s, .. }) => Millis::from(increment_s) * 1000,
        _ => 0,
    };
    Some(Duration::from_millis((spare / MOVES_TO_GO + increment / 2).min(spare / 4) as u64))
}

/// When and how long to think about one move.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) due: Instant,
    longest: Duration,
    /// When its share of the clock is gone.
    spent_at: Option<Instant>,
}

impl Plan {
    /// The clock runs while a move waits, so its share is divided among the `backlog` of moves ahead of it.
    pub(super) fn new(level: Level, share: Option<Duration>, backlog: u32, now: Instant) -> Plan {
        let patience = level.max_think_time();
        let Some(share) = share else {
            let longest = (patience * UNHURRIED_MOVES / (backlog + 1)).min(patience);
            return Plan { due: now + UNTIMED_WAIT, longest, spent_at: None };
        };
        Plan {
            due: now + share.min(patience),
            longest: (share / (backlog + 1)).min(patience),
            spent_at: Some(now + share),
        }
    }

    /// The time to think, for a move whose turn comes `now`.
    pub(super) fn time_at(self, now: Instant) -> Duration {
        self.spent_at.map_or(self.longest, |end| end.saturating_duration_since(now).min(self.longest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_comes_out_of_a_timed_move_only() {
        let now = Instant::now();
        let ms = Duration::from_millis;
        let timed = Plan::new(Level::TOP, Some(ms(1000)), 3, now);
        assert_eq!([0, 900, 5000].map(|waited| timed.time_at(now + ms(waited))), [ms(250), ms(100), ms(0)]);
        let untimed = Plan::new(Level::new(5).unwrap(), None, 2, now);
        assert_eq!(untimed.time_at(now + ms(5000)), ms(400));
    }

    #[test]
    fn a_crowd_of_untimed_moves_hurries_and_gives_way() {
        let now = Instant::now();
        let untimed = Plan::new(Level::TOP, None, 49, now);
        assert_eq!(untimed.time_at(now), Duration::from_millis(300));
        let timed_and_later = Plan::new(Level::TOP, Some(Duration::from_secs(20)), 50, now + 50 * untimed.time_at(now));
        assert!(timed_and_later.due < untimed.due);
    }
}
