//! Who is in a room, on this node and on the others, and since when a seat has been empty. It is pure: the times are
//! handed in, and [`super::presence_updates`] does the sending.

use serde::{Deserialize, Serialize};

use crate::{
    domain::room::{Room, RoomTimeouts},
    rules::Seat,
    support::time::{HOUR, Millis, SECOND},
    wire::Presence,
};

/// With more spectators than this, a change in their number alone is sent only so often.
const MANY_SPECTATORS: u32 = 20;
const SPECTATOR_COUNT_EVERY: Millis = 3 * SECOND;
/// Hints get lost and nodes die, so each node repeats its headcount, and is forgotten when it stops.
const REPEAT_EVERY: Millis = 2 * SECOND;
const REMOTE_EXPIRES_AFTER: Millis = 7 * SECOND;
/// Whoever comes back to an untimed game after this long is playing it over days, and so is their opponent.
const LONG_BREAK: Millis = HOUR;

/// The sockets that one node has in a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Headcount {
    pub seats: [bool; 2],
    pub spectators: u32,
}

impl Headcount {
    fn is_empty(self) -> bool {
        self == Headcount::default()
    }
}

struct RemoteNode {
    id: u64,
    count: Headcount,
    heard_at: Millis,
}

/// What a presence frame says, in a form that doesn't change as time passes.
#[derive(Clone, Copy, Default, PartialEq)]
struct Summary {
    count: Headcount,
    claimable_at: [Option<Millis>; 2],
}

#[derive(Default)]
pub(super) struct PresenceTracker {
    local: Headcount,
    remote: Vec<RemoteNode>,
    /// A built-in bot is always there.
    bots: [bool; 2],
    /// When each seat last lost its sockets on some node.
    left_at: [Millis; 2],
    /// The same, for this node alone.
    left_local_at: [Millis; 2],
    /// How long each seat's opponent must be gone before the seat may claim the game.
    claim_waits: [Option<Millis>; 2],
    is_untimed: bool,
    sent_to_sockets: Summary,
    sent_to_sockets_at: Millis,
    /// A newcomer was told something else than the other sockets.
    sockets_disagree: bool,
    /// None if some node has not been told.
    sent_to_nodes: Option<Headcount>,
    sent_to_nodes_at: Millis,
    /// The time at which the database says that each seat was last seen.
    stored_last_seen: [Millis; 2],
}

impl PresenceTracker {
    pub(super) fn new(now: Millis) -> PresenceTracker {
        PresenceTracker {
            sent_to_nodes: Some(Headcount::default()),
            sent_to_nodes_at: now,
            ..PresenceTracker::default()
        }
    }

    /// The log says when the game began, so nothing need be stored for that time.
    pub(super) fn begin_game(&mut self, now: Millis) {
        self.stored_last_seen = [now; 2];
    }

    /// Notes which seats are bots, when each was last active, and how long each must wait to claim the game.
    pub(super) fn read_room(&mut self, room: &Room, timeouts: &RoomTimeouts) {
        self.claim_waits = Seat::each(|seat| room.claim_wait(seat, timeouts));
        self.is_untimed = room.settings.clock.is_none();
        self.bots = Seat::each(|seat| room.bot_in(seat).is_some());
        for seat in Seat::BOTH {
            self.was_seen(seat, room.active_at[seat]);
        }
    }

    pub(super) fn local(&self) -> Headcount {
        self.local
    }

    pub(super) fn set_local(&mut self, count: Headcount, now: Millis) {
        for seat in Seat::BOTH {
            if self.local.seats[seat] && !count.seats[seat] {
                self.restart_absence(seat, now);
            }
            let is_back = self.is_untimed && count.seats[seat] && self.left_at[seat] + LONG_BREAK < now;
            if is_back && !self.is_connected(seat) {
                self.restart_absence(seat.other(), now);
            }
        }
        self.local = count;
    }

    fn restart_absence(&mut self, seat: Seat, now: Millis) {
        self.left_at[seat] = now;
        self.left_local_at[seat] = now;
    }

    pub(super) fn set_remote(&mut self, node: u64, count: Headcount, now: Millis) {
        let was_known = self.remove_remote(|remote| remote.id == node, now);
        if !was_known && !self.local.is_empty() {
            self.sent_to_nodes = None;
        }
        if !count.is_empty() {
            self.remote.push(RemoteNode { id: node, count, heard_at: now });
        }
    }

    pub(super) fn forget_silent_nodes(&mut self, now: Millis) {
        self.remove_remote(|remote| remote.heard_at + REMOTE_EXPIRES_AFTER < now, now);
    }

    /// True if there was any to remove.
    fn remove_remote(&mut self, is_removed: impl Fn(&RemoteNode) -> bool, now: Millis) -> bool {
        let before = self.remote.len();
        for remote in self.remote.extract_if(.., |remote| is_removed(remote)) {
            for seat in Seat::BOTH.into_iter().filter(|seat| remote.count.seats[*seat]) {
                self.left_at[seat] = now;
            }
        }
        self.remote.len() < before
    }

    /// The database shows that this seat was there at that time.
    pub(super) fn was_seen(&mut self, seat: Seat, at: Millis) {
        self.left_at[seat] = self.left_at[seat].max(at);
    }

    /// On any node, as far as this one has heard.
    pub(super) fn is_connected(&self, seat: Seat) -> bool {
        self.summary().count.seats[seat]
    }

    fn summary(&self) -> Summary {
        let counts = || self.remote.iter().map(|remote| remote.count).chain([self.local]);
        let seats = Seat::each(|seat| self.bots[seat] || counts().any(|count| count.seats[seat]));
        let spectators = counts().map(|count| count.spectators).sum();
        let claimable_at = Seat::each(|seat| {
            let wait = self.claim_waits[seat]?;
            let opponent = seat.other();
            (!seats[opponent]).then(|| self.left_at[opponent] + wait)
        });
        Summary { count: Headcount { seats, spectators }, claimable_at }
    }

    /// How long until each seat may claim the game. An outage gives an absent player their whole time again.
    pub(super) fn claim_in(&self, now: Millis, last_outage_end: Option<Millis>) -> [Option<Millis>; 2] {
        let claimable_at = self.summary().claimable_at;
        Seat::each(|seat| {
            let after_outage = last_outage_end.unwrap_or(0) + self.claim_waits[seat]?;
            Some((claimable_at[seat]?.max(after_outage) - now).max(0))
        })
    }

    pub(super) fn view(&self, now: Millis, last_outage_end: Option<Millis>) -> Presence {
        let Headcount { seats, spectators } = self.summary().count;
        let claim_in_ms = self.claim_in(now, last_outage_end).map(|wait| wait.map(|wait| wait as u64));
        Presence { connected: seats, spectators, claim_in_ms, outage_ms: None }
    }

    /// What a socket is told as it enters. If the others were told something else, all must be told again, even if
    /// the presence soon goes back to what it was.
    pub(super) fn view_for_newcomer(&mut self, now: Millis, last_outage_end: Option<Millis>) -> Presence {
        self.sockets_disagree |= self.summary() != self.sent_to_sockets;
        self.view(now, last_outage_end)
    }

    /// For a change that is no part of the presence here, but is sent with it.
    pub(super) fn tell_sockets_again(&mut self) {
        self.sockets_disagree = true;
    }

    pub(super) fn has_update_for_sockets(&self) -> bool {
        !self.local.is_empty() && (self.sockets_disagree || self.summary() != self.sent_to_sockets)
    }

    /// True if the sockets are to be told now, and then it counts them as told.
    pub(super) fn take_update_for_sockets(&mut self, now: Millis) -> bool {
        if !self.has_update_for_sockets() {
            return false;
        }
        let summary = self.summary();
        let only_spectators_changed = summary.count.seats == self.sent_to_sockets.count.seats
            && summary.claimable_at == self.sent_to_sockets.claimable_at;
        let was_just_sent = now < self.sent_to_sockets_at + SPECTATOR_COUNT_EVERY;
        if only_spectators_changed && summary.count.spectators > MANY_SPECTATORS && was_just_sent {
            return false;
        }
        self.sent_to_sockets = summary;
        self.sent_to_sockets_at = now;
        self.sockets_disagree = false;
        true
    }

    pub(super) fn has_update_for_nodes(&self) -> bool {
        self.sent_to_nodes != Some(self.local)
    }

    /// What to tell the other nodes now, if anything. A room whose players are both on this node needs no repeats.
    pub(super) fn take_update_for_nodes(&mut self, now: Millis) -> Option<Headcount> {
        let is_all_local =
            self.remote.is_empty() && Seat::BOTH.iter().all(|seat| self.local.seats[*seat] || self.bots[*seat]);
        let is_repeat_due = !self.local.is_empty() && !is_all_local && self.sent_to_nodes_at + REPEAT_EVERY <= now;
        if !self.has_update_for_nodes() && !is_repeat_due {
            return None;
        }
        self.sent_to_nodes = Some(self.local);
        self.sent_to_nodes_at = now;
        Some(self.local)
    }

    /// The time to store as this seat's last seen, if one is due: on leaving and, for other nodes to read, four times
    /// within the wait after which the game could be claimed.
    pub(super) fn take_last_seen(&mut self, seat: Seat, now: Millis, is_shared: bool) -> Option<Millis> {
        let claim_wait = self.claim_waits[seat.other()]?;
        let is_here = is_shared && self.local.seats[seat];
        let seen_at = if is_here { now } else { self.left_local_at[seat] };
        let least_gap = if is_here { claim_wait / 4 } else { 0 };
        if seen_at <= self.stored_last_seen[seat] + least_gap {
            return None;
        }
        self.stored_last_seen[seat] = seen_at;
        Some(seen_at)
    }

    /// The times last taken didn't reach the database, so they are due again.
    pub(super) fn retry_last_seen(&mut self) {
        self.stored_last_seen = [0; 2];
    }
}

#[cfg(test)]
mod tests;
