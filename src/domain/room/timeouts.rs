//! What time does to a room: a flag falls, an idle room expires, or a tournament game is forfeited.

use std::cmp::Ordering;

use super::{
    CallOff, Event, Room,
    clock::Clocks,
    holds::RETURN_WAIT,
    moment::{Moment, RoomTimeouts},
};
use crate::{
    rules::{Outcome, Reason, Seat},
    support::time::{HOUR, Millis, SECOND},
    wire::{Clock, Status},
};

/// A flag waits this long, so that it doesn't beat a timely move that is still queued.
pub(crate) const FLAG_GRACE: Millis = 200;
/// A bot that hasn't acted by then is asked again, since its job may have been lost, as in a restart.
const BOT_RETRY_AFTER: Millis = 2 * SECOND;
/// Without this, a stopped clock with almost no time left would wake its room constantly.
const SHORTEST_SLEEP: Millis = 500;
/// A tournament that allows longer than this for a first move is played at leisure.
const LEISURELY_SHOW_UP: Millis = HOUR;
/// A seat that stays in an untimed tournament game but doesn't move has this many times as long as one that has left.
const IDLE_WAITS: Millis = 6;
/// How often within its wait an idle tournament game looks whether its player has left.
const FORFEIT_CHECKS: Millis = 10;

/// The result, if a clock ran out before `now`. Two flags that fall together abort the game.
fn flag_fall(clocks: &Clocks, now: Millis) -> Option<Outcome> {
    let deadlines = Seat::each(|seat| clocks.deadline(seat).unwrap_or(Millis::MAX));
    let outcome = match deadlines[0].cmp(&deadlines[1]) {
        Ordering::Less => Outcome::win(Seat::Second, Reason::Timeout),
        Ordering::Greater => Outcome::win(Seat::First, Reason::Timeout),
        Ordering::Equal => Outcome::no_winner(Reason::Aborted),
    };
    deadlines.iter().any(|deadline| *deadline < now).then_some(outcome)
}

fn untimed_claim_wait(timeouts: &RoomTimeouts) -> Millis {
    5 * timeouts.claim_after
}

impl Room {
    /// The event that time has made due, if any, given which seats are connected. Ask again after applying it.
    pub(crate) fn due(&self, moment: Moment, flag_grace: Millis, connected: [bool; 2]) -> Option<Event> {
        let now = moment.now;
        if let Some(clocks) = self.clocks.filter(|_| self.status() == Status::Playing) {
            if let Some(event) = self.due_after_outage(&clocks, moment, connected) {
                return Some(event);
            }
            if clocks.is_running() {
                return flag_fall(&clocks, now - flag_grace).map(Event::End);
            }
        }
        let (_, outcome) = self.expiry(moment).filter(|(at, _)| *at <= now)?;
        Some(if self.is_waiting_fixture() { Event::CallOff(CallOff::Expired) } else { Event::End(outcome) })
    }

    /// When and how the room ends if nobody comes or moves, and no clock runs.
    pub(super) fn expiry(&self, moment: Moment) -> Option<(Millis, Outcome)> {
        let at = match self.status() {
            // It is set ahead of its day, so it has as long as a game that stands still.
            Status::Waiting if self.is_fixture() => moment.end_of_wait(self.idle_since, moment.timeouts.expire_games),
            Status::Waiting => moment.end_of_wait(self.idle_since, moment.timeouts.expire_invitations),
            Status::Playing => (self.show_up_deadline(moment))
                .or_else(|| self.first_move_deadline(moment))
                .unwrap_or_else(|| self.idle_deadline(moment)),
            Status::Finished | Status::Other => return None,
        };
        Some((at, self.left_by_all(Seat::each(|seat| self.waits_for(seat)))))
    }

    fn left_by_all(&self, seats: [bool; 2]) -> Outcome {
        match seats {
            [true, false] => self.left_by(Seat::First),
            [false, true] => self.left_by(Seat::Second),
            _ => Outcome::no_winner(Reason::Aborted),
        }
    }

    fn idle_deadline(&self, moment: Moment) -> Millis {
        let expiry = moment.end_of_wait(self.idle_since, moment.timeouts.expire_games);
        self.forfeit_wait(moment.timeouts)
            .map_or(expiry, |wait| expiry.min(moment.end_of_wait(self.idle_since, IDLE_WAITS * wait)))
    }

    /// A game from before the upgrade keeps the terms on which it began.
    fn is_forfeitable(&self, timeouts: &RoomTimeouts) -> bool {
        self.settings.tournament.is_some() && self.settings.clock.is_none() && self.opened_at >= timeouts.upgraded_at
    }

    /// How long an untimed tournament game waits for the move of a seat that has left. A built-in bot never leaves.
    fn forfeit_wait(&self, timeouts: &RoomTimeouts) -> Option<Millis> {
        if !self.is_forfeitable(timeouts) {
            return None;
        }
        let awaited = Seat::BOTH.into_iter().filter(|seat| self.waits_for(*seat));
        let claim_wait = awaited.filter_map(|seat| self.claim_wait(seat.other(), timeouts)).max()?;
        let show_up = Millis::from(self.settings.show_up_s?) * SECOND;
        Some(if show_up > LEISURELY_SHOW_UP { claim_wait.max(show_up) } else { claim_wait })
    }

    /// From when [`Room::forfeit`] may end the game, if nobody moves.
    pub(crate) fn forfeit_from(&self, moment: Moment) -> Option<Millis> {
        let wait = self.forfeit_wait(moment.timeouts)?;
        Some(moment.end_of_wait(self.idle_since, wait))
    }

    /// The end of an untimed tournament game that has long waited for a seat that is gone, given how long until each
    /// seat may claim the game.
    pub(crate) fn forfeit(&self, moment: Moment, claim_in: [Option<Millis>; 2]) -> Option<Event> {
        let is_overdue = self.forfeit_from(moment)? <= moment.now;
        let have_left = Seat::each(|seat| self.waits_for(seat) && claim_in[seat.other()] == Some(0));
        (is_overdue && have_left.contains(&true)).then(|| Event::End(self.left_by_all(have_left)))
    }

    /// No later than any turn from now on could be forfeited, so that moves need not store it.
    fn next_forfeit_check(&self, moment: Moment) -> Option<Millis> {
        let wait = untimed_claim_wait(moment.timeouts);
        let soonest = (self.idle_since + wait).max(moment.now + (wait / FORFEIT_CHECKS).max(SHORTEST_SLEEP));
        self.is_forfeitable(moment.timeouts).then_some(soonest)
    }

    fn waits_for_a_first_move(&self) -> bool {
        Seat::BOTH.into_iter().any(|seat| self.waits_for(seat) && !self.has_moved[seat])
    }

    /// In a tournament. An outage leaves as long to come back as it does on a clock.
    fn show_up_deadline(&self, moment: Moment) -> Option<Millis> {
        let wait_s = self.settings.show_up_s.filter(|_| self.waits_for_a_first_move())?;
        let deadline = moment.end_of_wait(self.idle_since, Millis::from(wait_s) * SECOND + self.excused);
        let last_outage = moment.outages.during(&(self.idle_since..moment.now)).last();
        Some(last_outage.map_or(deadline, |outage| deadline.max(outage.end + RETURN_WAIT)))
    }

    /// In a friendly game by correspondence, a first move has as long as any other, with any time that it was given.
    pub(super) fn first_move_deadline(&self, moment: Moment) -> Option<Millis> {
        let is_correspondence = matches!(self.settings.clock, Some(Clock::Correspondence { .. }));
        let clocks = self.clocks.filter(|_| is_correspondence && self.settings.show_up_s.is_none())?;
        let awaited = Seat::BOTH.into_iter().filter(|seat| self.waits_for(*seat) && !self.has_moved[*seat]);
        let wait = awaited.map(|seat| clocks.left(seat, moment.now)).min()?;
        Some(moment.end_of_wait(self.turn_since.max(moment.timeouts.upgraded_at), wait))
    }

    /// The result if this seat never comes back. Nobody loses a friendly game that hadn't got going.
    pub(super) fn left_by(&self, seat: Seat) -> Outcome {
        match self.have_both_moved() || self.settings.show_up_s.is_some() {
            true => Outcome::win(seat.other(), Reason::Abandoned),
            false => Outcome::no_winner(Reason::Aborted),
        }
    }

    /// Whether either seat could claim the game, were the other gone for long enough.
    pub(crate) fn is_claimable(&self, timeouts: &RoomTimeouts) -> bool {
        Seat::BOTH.into_iter().any(|seat| self.claim_wait(seat, timeouts).is_some())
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
            None => Some(untimed_claim_wait(timeouts)),
        }
    }

    /// The earliest time at which anything could fall due. Ordinary moves can't make it earlier, so they don't have to
    /// store it; [`Room::may_wake_sooner_than`] tells the events that can.
    pub(crate) fn wake_at(&self, moment: Moment) -> Option<Millis> {
        let (expiry, _) = self.expiry(moment)?;
        let running = self.clocks.filter(|clocks| clocks.is_running());
        let flags = running.iter().flat_map(|clocks| {
            // Not the deadline itself: the next turn's allowance may be shorter than what is left of this one's.
            let soonest = |seat: Seat| moment.now + clocks.least_left(seat, moment.now).max(SHORTEST_SLEEP);
            Seat::each(|seat| soonest(seat).min(clocks.deadline(seat).unwrap_or(Millis::MAX)) + FLAG_GRACE + 1)
        });
        let bot = self.waits_for_a_bot().then_some(moment.now + BOT_RETRY_AFTER);
        [Some(flags.min().unwrap_or(expiry)), bot, self.next_forfeit_check(moment)].into_iter().flatten().min()
    }

    /// Whether the one event since `before` may have brought [`Room::wake_at`] forward.
    pub(crate) fn may_wake_sooner_than(&self, before: &Room) -> bool {
        let is_timed = self.clocks.is_some() || self.settings.show_up_s.is_some();
        let holds = |room: &Room| room.clocks.map(|clocks| clocks.held_until);
        self.status() != before.status()
            || (is_timed && !before.have_both_moved())
            || self.waits_for_a_bot()
            || holds(self) != holds(before)
    }

    pub(super) fn waits_for_a_bot(&self) -> bool {
        let is_asked = |seat: Seat| self.offers.standing().any(|(_, offerer)| offerer != seat);
        Seat::BOTH.into_iter().any(|seat| self.bot_in(seat).is_some() && (self.waits_for(seat) || is_asked(seat)))
    }
}
