//! What time does to a room: a flag falls, an idle room expires, and an outage is credited to the clocks.

use std::{cmp::Ordering, ops::Range};

use super::{Event, Room, clock::Clocks};
use crate::{
    rules::{Outcome, Reason, Seat},
    support::time::{Millis, SECOND},
    wire::{Clock, Status},
};

/// A flag waits this long, so that it doesn't beat a timely move that is still queued.
pub(crate) const FLAG_GRACE: Millis = 200;
/// A bot that hasn't acted by then is asked again, since its job may have been lost, as in a restart.
const BOT_RETRY_AFTER: Millis = 2 * SECOND;
/// Without this, a stopped clock with almost no time left would wake its room constantly.
const SHORTEST_SLEEP: Millis = 500;

/// How long a room waits for people.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoomTimeouts {
    /// For the second seat to be taken.
    pub expire_invitations: Millis,
    /// For a move, while no clock runs.
    pub expire_games: Millis,
    /// For a player who has left a timed game, before the other may claim it.
    pub claim_after: Millis,
}

/// The times at which no node could take a move, in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outages(pub Vec<Range<Millis>>);

impl Outages {
    fn within(&self, from: Millis, to: Millis) -> Millis {
        let since = self.0.iter().rev().take_while(|outage| outage.end > from);
        since.map(|outage| (outage.end.min(to) - outage.start.max(from)).max(0)).sum()
    }

    pub(crate) fn last_end(&self) -> Option<Millis> {
        self.0.last().map(|outage| outage.end)
    }
}

/// A time, and all that is needed to judge it.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub now: Millis,
    pub outages: &'a Outages,
    pub timeouts: &'a RoomTimeouts,
}

/// The result, if a clock ran out before `now`. Two flags that fall together abort the game.
fn flag_fall(clocks: &Clocks, now: Millis) -> Option<Outcome> {
    let deadlines = Seat::BOTH.map(|seat| clocks.deadline(seat).unwrap_or(Millis::MAX));
    let outcome = match deadlines[0].cmp(&deadlines[1]) {
        Ordering::Less => Outcome::win(Seat::Second, Reason::Timeout),
        Ordering::Greater => Outcome::win(Seat::First, Reason::Timeout),
        Ordering::Equal => Outcome::no_winner(Reason::Aborted),
    };
    deadlines.iter().any(|deadline| *deadline < now).then_some(outcome)
}

impl Room {
    /// The event that time has made due, if any. Ask again after applying it.
    pub(crate) fn due(&self, moment: Moment, flag_grace: Millis) -> Option<Event> {
        let Some(clocks) = self.clocks.filter(|clocks| clocks.is_running()) else {
            return self.expiry(moment).filter(|(at, _)| *at <= moment.now).map(|(_, outcome)| Event::End(outcome));
        };
        let outage = moment.outages.within(self.changed_at, moment.now);
        if outage > 0 {
            return Some(Event::Credit(outage));
        }
        flag_fall(&clocks, moment.now - flag_grace).map(Event::End)
    }

    /// When and how the room ends if nobody comes or moves, and no clock runs.
    fn expiry(&self, moment: Moment) -> Option<(Millis, Outcome)> {
        let newcomer_is_awaited = self.game.to_move().any(|seat| !self.has_moved[seat]);
        let show_up = self.settings.show_up_s.filter(|_| newcomer_is_awaited).map(|wait| Millis::from(wait) * SECOND);
        let wait = match self.status() {
            Status::Waiting => moment.timeouts.expire_invitations,
            Status::Playing => show_up.unwrap_or(moment.timeouts.expire_games),
            Status::Finished => return None,
        };
        let outcome = match Seat::BOTH.map(|seat| self.waits_for(seat)) {
            [true, false] => self.left_by(Seat::First),
            [false, true] => self.left_by(Seat::Second),
            _ => Outcome::no_winner(Reason::Aborted),
        };
        Some((self.idle_since + wait + moment.outages.within(self.idle_since, moment.now), outcome))
    }

    /// The result if this seat never comes back. Nobody loses a friendly game that hadn't got going.
    pub(super) fn left_by(&self, seat: Seat) -> Outcome {
        match self.has_moved == [true; 2] || self.settings.show_up_s.is_some() {
            true => Outcome::win(seat.other(), Reason::Abandoned),
            false => Outcome::no_winner(Reason::Aborted),
        }
    }

    /// How long this seat's opponent must be gone before it may claim the game. None if it never may.
    pub(crate) fn claim_wait(&self, seat: Seat, timeouts: &RoomTimeouts) -> Option<Millis> {
        let has_time_to_show_up = self.settings.show_up_s.is_some() && !self.has_moved[seat.other()];
        if self.status() != Status::Playing || self.bot_in(seat.other()).is_some() || has_time_to_show_up {
            return None;
        }
        match self.settings.clock {
            Some(Clock::Live { .. }) => Some(timeouts.claim_after),
            Some(Clock::Correspondence { .. }) => None,
            None => Some(5 * timeouts.claim_after),
        }
    }

    /// The earliest time at which anything could fall due. Ordinary moves can't make it earlier, so they don't have to
    /// store it; [`Room::may_wake_sooner_than`] tells the events that can.
    pub(crate) fn wake_at(&self, moment: Moment) -> Option<Millis> {
        let (expiry, _) = self.expiry(moment)?;
        let running = self.clocks.filter(|clocks| clocks.is_running());
        let flags = running.iter().flat_map(|clocks| {
            // Not the deadline itself: the next turn's allowance may be shorter than what is left of this one's.
            let soonest = |seat: Seat| moment.now + clocks.left(seat, moment.now).max(SHORTEST_SLEEP);
            Seat::BOTH.map(|seat| soonest(seat).min(clocks.deadline(seat).unwrap_or(Millis::MAX)) + FLAG_GRACE + 1)
        });
        let bot = self.waits_for_a_bot().then_some(moment.now + BOT_RETRY_AFTER);
        Some(flags.min().unwrap_or(expiry).min(bot.unwrap_or(Millis::MAX)))
    }

    /// Whether the one event since `before` may have brought [`Room::wake_at`] forward.
    pub(crate) fn may_wake_sooner_than(&self, before: &Room) -> bool {
        let is_timed = self.clocks.is_some() || self.settings.show_up_s.is_some();
        self.status() != before.status() || (is_timed && before.has_moved != [true; 2]) || self.waits_for_a_bot()
    }

    fn waits_for_a_bot(&self) -> bool {
        let is_asked = |seat: Seat| self.offers.standing().any(|offer| offer.seat != seat);
        Seat::BOTH.into_iter().any(|seat| self.bot_in(seat).is_some() && (self.waits_for(seat) || is_asked(seat)))
    }
}
