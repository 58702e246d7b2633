//! The server's time, on which all nodes agree, and in which everything is stored.
//!
//! It is the system's clock (on Postgres, the database's) plus a stored offset, and between two readings it runs on
//! the monotonic clock. When the system's clock steps back, the offset grows instead, so no wait gets longer and no
//! time comes twice. A step forward, or downtime, uses the offset up again. Any more than that counts as an outage.

use std::{
    ops::RangeInclusive,
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering::Relaxed},
    },
    time::Instant,
};

use parking_lot::RwLock;

use crate::support::time::{Calendar, Millis, system_now};

/// A longer gap between heartbeats is an outage. No event is later than the last heartbeat by this much.
pub(in crate::store) const MAX_HEARTBEAT_GAP: Millis = 1500;
/// A smaller change of the system's clock is drift, and is followed as it is.
const SMALLEST_STEP: Millis = 500;

pub(in crate::store) struct Clock {
    started: Instant,
    time_at_start: AtomicI64,
    calendar: RwLock<Arc<Calendar>>,
}

impl Clock {
    pub(super) fn new() -> Clock {
        Clock { started: Instant::now(), time_at_start: system_now().into(), calendar: RwLock::default() }
    }

    pub(super) fn now(&self) -> Millis {
        self.time_at_start.load(Relaxed) + self.started.elapsed().as_millis() as Millis
    }

    pub(in crate::store) fn shift(&self, by: Millis) {
        self.time_at_start.fetch_add(by, Relaxed);
    }

    pub(super) fn calendar(&self) -> Arc<Calendar> {
        self.calendar.read().clone()
    }

    pub(super) fn set_calendar(&self, calendar: Calendar) {
        *self.calendar.write() = Arc::new(calendar);
    }
}

/// What the database said of the time.
#[derive(Clone, Debug)]
pub(in crate::store) struct ClockReading {
    pub system: Millis,
    /// The stored offset.
    pub ahead: Millis,
    pub last_heartbeat: Option<Millis>,
    /// This process's own time, from before it asked until it had the answer.
    pub own: RangeInclusive<Millis>,
}

/// The time at the end of a reading.
#[derive(Debug, PartialEq)]
pub(in crate::store) struct ClockVerdict {
    pub now: Millis,
    /// How far the system's clock has stepped, if it has. Then the offset must be stored anew.
    pub step: Option<Millis>,
}

impl ClockReading {
    /// For a process that has no time of its own yet.
    pub(super) fn starting_time(&self) -> Millis {
        let told = self.system + self.ahead;
        match self.last_heartbeat {
            Some(last) if !(last - SMALLEST_STEP..=last + MAX_HEARTBEAT_GAP).contains(&told) => {
                self.system.max(last + MAX_HEARTBEAT_GAP + 1)
            }
            _ => told,
        }
    }

    pub(in crate::store) fn verdict(&self) -> ClockVerdict {
        let told = self.system + self.ahead;
        let (asked_at, answered_at) = self.own.clone().into_inner();
        // Another node may have dealt with a step already.
        let last = self.last_heartbeat.unwrap_or(asked_at);
        let latest = answered_at.max(last);
        if (asked_at.max(last) - SMALLEST_STEP..=latest + SMALLEST_STEP).contains(&told) {
            let drift = told - told.clamp(asked_at, answered_at);
            return ClockVerdict { now: answered_at + drift, step: None };
        }
        ClockVerdict { now: self.system.max(latest), step: Some(told - latest) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A quick reading at the server's time 100,000, which is 400 after the last heartbeat.
    fn reading(system: Millis, ahead: Millis) -> ClockReading {
        ClockReading { system, ahead, last_heartbeat: Some(99_600), own: 100_000..=100_000 }
    }

    #[test]
    fn drift_is_followed_and_a_slow_answer_is_no_step() {
        assert_eq!(reading(100_020, 0).verdict(), ClockVerdict { now: 100_020, step: None });
        assert_eq!(reading(89_980, 10_000).verdict(), ClockVerdict { now: 99_980, step: None });
        let slow = ClockReading { own: 100_000..=109_000, ..reading(100_010, 0) };
        assert_eq!(slow.verdict(), ClockVerdict { now: 109_000, step: None });
    }

    #[test]
    fn time_goes_on_through_a_step_back_and_a_step_forward_uses_up_the_offset() {
        assert_eq!(reading(40_000, 0).verdict(), ClockVerdict { now: 100_000, step: Some(-60_000) });
        assert_eq!(reading(90_000, 60_000).verdict(), ClockVerdict { now: 100_000, step: Some(50_000) });
        assert_eq!(reading(130_000, 60_000).verdict(), ClockVerdict { now: 130_000, step: Some(90_000) });
    }

    #[test]
    fn a_node_that_has_slept_takes_the_time_of_the_others() {
        let late = ClockReading { own: 5000..=5000, ..reading(40_000, 60_000) };
        assert_eq!(late.verdict(), ClockVerdict { now: 100_000, step: None });
    }

    #[test]
    fn a_start_is_never_before_the_last_event() {
        let starts = [(40_000, 60_000), (40_000, 0), (50_000, 60_000), (130_000, 60_000)];
        let times = starts.map(|(system, ahead)| reading(system, ahead).starting_time());
        assert_eq!(times, [100_000, 101_101, 101_101, 130_000]);
    }
}
