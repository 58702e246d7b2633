//! How a bot spends its clock.

use std::time::{Duration, Instant};

use crate::{engine::Level, room::Room, rules::Seat, time::Millis, wire::Clock};

/// A move may take this fraction of the time left, so the clock never runs out.
const MOVES_TO_GO: Millis = 30;
/// Kept back for storing the moves still to come.
const RESERVE: Millis = 500;

/// None without a clock.
pub(super) fn share_of_clock(room: &Room, seat: Seat, now: Millis) -> Option<Duration> {
    let spare = (room.time_left(seat, now)? - RESERVE).max(0);
    let increment = match room.terms.clock {
        Some(Clock::Live { increment_s, .. }) => Millis::from(increment_s) * 1000,
        _ => 0,
    };
    Some(Duration::from_millis((spare / MOVES_TO_GO + increment / 2).min(spare / 4) as u64))
}

/// When a move is due, and how long to think once its turn comes. The clock runs while it waits, so its share is
/// divided among the `backlog` of moves ahead of it.
pub(super) fn plan(level: Level, share: Option<Duration>, backlog: u32) -> (Instant, Duration) {
    let patience = level.patience();
    let (wait, think) = share.map_or((patience, patience), |share| (share, share / (backlog + 1)));
    (Instant::now() + wait.min(patience), think.min(patience))
}
