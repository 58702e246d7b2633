//! How the clocks get an outage back, and wait for the seats to return from it.

use std::ops::Range;

use super::{
    Event, Room,
    clock::Clocks,
    moment::{Moment, covered},
};
use crate::{
    rules::Seat,
    support::time::{Millis, SECOND},
};

/// After an outage, a seat's clock stands until the seat is back, but no longer than this.
pub(super) const RETURN_WAIT: Millis = 15 * SECOND;

impl Room {
    /// The event that gives back the outages since the last event, or ends the hold on a seat that is back.
    pub(super) fn due_after_outage(&self, clocks: &Clocks, moment: Moment, connected: [bool; 2]) -> Option<Event> {
        let now = moment.now;
        let is_back = |seat: Seat| connected[seat] || self.bot_in(seat).is_some();
        let unsettled = self.unsettled_outages(moment);
        let Some(last) = unsettled.last() else {
            return Seat::BOTH.into_iter().find(|seat| self.is_held(*seat, now) && is_back(*seat)).map(Event::Resume);
        };
        // A seat's return would have made an event, so nobody has been back since any of them.
        let with_waits = || unsettled.iter().map(|outage| outage.start..outage.end + RETURN_WAIT);
        let time_off = |since: Millis| covered(with_waits(), since.max(self.changed_at)..now);
        let until = Seat::each(|seat| if is_back(seat) { now } else { last.end + RETURN_WAIT });
        let may_start_while_away = |seat: Seat| self.has_moved[seat] && until[seat] > now;
        let matters = clocks.is_running() || Seat::BOTH.into_iter().any(may_start_while_away);
        matters.then(|| Event::Hold(clocks.after_outages(now, until, time_off)))
    }

    fn unsettled_outages<'a>(&self, moment: Moment<'a>) -> &'a [Range<Millis>] {
        moment.outages.during(&(self.changed_at..moment.now))
    }

    /// Until when nothing can fall due unless someone comes back, because of an outage since the last event.
    pub(crate) fn waits_for_return_until(&self, moment: Moment) -> Option<Millis> {
        let wait_end = self.unsettled_outages(moment).last()?.end + RETURN_WAIT;
        let is_running = self.clocks.is_some_and(|clocks| clocks.is_running());
        (is_running && !self.waits_for_a_bot() && wait_end > moment.now).then_some(wait_end)
    }

    /// Whether this seat's clock would run, but waits for the seat to come back.
    pub(crate) fn is_held(&self, seat: Seat, now: Millis) -> bool {
        self.has_hold(seat, now) && self.clocks.is_some_and(|clocks| clocks.runs_for(seat))
    }

    /// Whether this seat's clock would be held if it were the seat's turn.
    pub(crate) fn has_hold(&self, seat: Seat, now: Millis) -> bool {
        self.clocks.is_some_and(|clocks| clocks.held_until[seat] > now)
    }
}
