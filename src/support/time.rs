//! Time as the log keeps it: the server's time, which doesn't step back with the system's clock, and
//! the dates that it stands for.

use std::time::{SystemTime, UNIX_EPOCH};

use jiff::Timestamp;

/// Milliseconds: a length of time, or a moment since 1970.
pub(crate) type Millis = i64;

pub(crate) const SECOND: Millis = 1000;
pub(crate) const MINUTE: Millis = 60 * SECOND;
pub(crate) const HOUR: Millis = 60 * MINUTE;
pub(crate) const DAY: Millis = 24 * HOUR;

/// This machine's clock, which may step either way. What is stored goes by `Store::now`, on which all nodes agree.
pub(crate) fn system_now() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}

/// From the server's time `since` on, it is `ahead` of the system's clock by this much.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ClockOffset {
    pub since: Millis,
    pub ahead: Millis,
}

/// Converts between the server's time and dates. They differ only after the system's clock has stepped back.
#[derive(Clone, Debug, Default)]
pub(crate) struct Calendar(pub Vec<ClockOffset>);

impl Calendar {
    /// What the system's clock showed, or will show, at this server time.
    pub(crate) fn timestamp(&self, at: Millis) -> Timestamp {
        let ahead = self.0.iter().rfind(|offset| offset.since <= at).map_or(0, |offset| offset.ahead);
        Timestamp::from_millisecond(at - ahead).unwrap_or(Timestamp::UNIX_EPOCH)
    }

    /// The server's time at which the system's clock last passed this date, in milliseconds since 1970.
    pub(crate) fn server_time(&self, date: Millis) -> Millis {
        let mut end = Millis::MAX;
        for offset in self.0.iter().rev() {
            if date + offset.ahead >= offset.since {
                return end.min(date + offset.ahead);
            }
            end = offset.since;
        }
        end.min(date)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_follow_the_system_clock_through_a_step_back_and_a_step_forward() {
        // At 1000 the clock steps back to 700. At 2000, when it shows 1700, it steps on to 2000.
        let calendar = Calendar(vec![ClockOffset { since: 1000, ahead: 300 }, ClockOffset { since: 2000, ahead: 0 }]);
        let dates = [999, 1000, 1999, 2000].map(|at| calendar.timestamp(at).as_millisecond());
        assert_eq!(dates, [999, 700, 1699, 2000]);
        assert_eq!([699, 700, 1699, 1800, 2001].map(|date| calendar.server_time(date)), [699, 1000, 1999, 2000, 2001]);
    }
}
