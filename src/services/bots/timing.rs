//! How a bot spends its clock.

use std::time::{Duration, Instant};

use crate::{domain::room::Room, engine::Level, rules::Seat, support::time::Millis, wire::Clock};

/// A move may take this fraction of the time left, so the clock never runs out.
const MOVES_TO_GO: Millis = 30;
/// Kept back for storing the moves still to come.
const RESERVE: Millis = 500;

/// A move with no clock gives way to others for this long at most. After that it gets no thought.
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

/// What decides when a move is thought about.
#[derive(Clone, Copy)]
pub(super) struct Urgency {
    pub asked_at: Instant,
    /// What its clock can spare for this move, waiting included.
    pub share: Option<Duration>,
    /// How many other answers the bots owe to the same opponent. None if the opponent is a built-in bot.
    pub owed_to_opponent: Option<u32>,
}

impl Urgency {
    /// When it has waited as long as it may.
    pub(super) fn late_at(self) -> Instant {
        self.asked_at + self.share.unwrap_or(UNTIMED_WAIT)
    }

    /// Its place in the queue. A person's first game is due at once, and each further one a move's thought later, so
    /// that they delay nobody else. A game between bots waits for as long as it can.
    pub(super) fn due(self, level: Level) -> Instant {
        match self.owed_to_opponent {
            Some(owed) => self.late_at().min(self.asked_at + owed * level.max_think_time()),
            None => self.late_at(),
        }
    }

    /// The time to think, for a move whose turn comes `now`. The `backlog` of waiting moves shares that time. A late
    /// move gets none, so those that are due before a person's take no time.
    pub(super) fn time_to_think(self, level: Level, backlog: u32, now: Instant) -> Duration {
        let longest = level.max_think_time();
        let shared = self.share.unwrap_or(longest * UNHURRIED_MOVES) / (backlog + 1);
        self.late_at().saturating_duration_since(now).min(shared).min(longest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn waiting_comes_out_of_a_timed_move_only() {
        let now = Instant::now();
        let timed = Urgency { asked_at: now, share: Some(ms(1000)), owed_to_opponent: Some(0) };
        let times = [0, 900, 5000].map(|waited| timed.time_to_think(Level::TOP, 3, now + ms(waited)));
        assert_eq!(times, [ms(250), ms(100), ms(0)]);
        let untimed = Urgency { share: None, ..timed };
        assert_eq!(untimed.time_to_think(Level::new(5).unwrap(), 2, now + ms(5000)), ms(400));
        assert_eq!(untimed.time_to_think(Level::TOP, 49, now), ms(300));
    }

    #[test]
    fn a_persons_first_game_goes_before_a_crowd_that_came_earlier() {
        let now = Instant::now();
        let due = |waited, share, owed_to_opponent| {
            Urgency { asked_at: now + ms(waited), share, owed_to_opponent }.due(Level::TOP)
        };
        let newcomer = due(2000, None, Some(0));
        let second_game_of_another = due(0, None, Some(1));
        let timed_bots = due(0, Some(ms(10_000)), None);
        let untimed_bots = due(0, None, None);
        assert!([newcomer, second_game_of_another, timed_bots, untimed_bots].is_sorted());
        assert_eq!(due(0, Some(ms(100)), Some(50)), now + ms(100));
    }
}
