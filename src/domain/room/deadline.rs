//! How long a seat has for its move.

use std::ops::Range;

use super::{Moment, Room};
use crate::{rules::Seat, support::time::Millis, wire::Clock};

impl Room {
    /// Whether it is untimed, or by correspondence.
    pub(crate) fn is_slow(&self) -> bool {
        !matches!(self.settings.clock, Some(Clock::Live { .. }))
    }

    pub(crate) fn has_moved(&self, seat: Seat) -> bool {
        self.has_moved[seat]
    }

    /// From the start of this seat's turn until the game ends for want of its move. None unless a slow game waits for it.
    pub(crate) fn time_to_move(&self, seat: Seat, moment: Moment) -> Option<Range<Millis>> {
        if !self.is_slow() {
            return None;
        }
        Some(self.turn_since..self.move_deadline(seat, moment)?)
    }

    /// When the game ends unless this seat moves. None unless it waits for the seat.
    pub(crate) fn move_deadline(&self, seat: Seat, moment: Moment) -> Option<Millis> {
        if !self.waits_for(seat) {
            return None;
        }
        let flag = self.clocks.and_then(|clocks| clocks.deadline(seat));
        flag.or_else(|| self.expiry(moment).map(|(at, _)| at))
    }
}
