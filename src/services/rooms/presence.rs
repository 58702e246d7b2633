//! Who is in a room, on this node and on the others, and since when a seat has been empty.

use serde::{Deserialize, Serialize};

use crate::{
    domain::room::{Room, RoomTimeouts},
    rules::Seat,
    support::time::{Millis, SECOND},
    wire::Presence,
};

/// A crowd of more than this hears of its own size only once in a while.
const CROWD: u32 = 20;
const CROWD_NEWS_EVERY: Millis = 3 * SECOND;
/// Hints get lost and nodes die, so each node repeats itself, and is forgotten when it stops.
const REPEAT_EVERY: Millis = 2 * SECOND;
const BELIEVED_FOR: Millis = 7 * SECOND;

/// The sockets that one node has in a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Headcount {
    pub(super) seats: [bool; 2],
    pub(super) spectators: u32,
}

struct Elsewhere {
    node: u64,
    count: Headcount,
    heard_at: Millis,
}

/// What a presence frame says, apart from the ticking of time.
#[derive(Clone, Copy, Default, PartialEq)]
struct Gist {
    count: Headcount,
    claimable_at: [Option<Millis>; 2],
}

#[derive(Default)]
pub(super) struct Attendance {
    pub(super) here: Headcount,
    elsewhere: Vec<Elsewhere>,
    /// A built-in bot is always there.
    bots: [bool; 2],
    /// For a seat with no socket: since when.
    left_at: [Millis; 2],
    claim_waits: [Option<Millis>; 2],
    /// What the sockets, the other nodes and the database were last told, and when.
    told: (Gist, Millis),
    announced: (Option<Headcount>, Millis),
    recorded_at: [Millis; 2],
    left_here_at: [Millis; 2],
}

impl Attendance {
    /// Nobody counts as gone for longer than this node has watched the room.
    pub(super) fn new(now: Millis) -> Attendance {
        Attendance { left_at: [now; 2], announced: (Some(Headcount::default()), now), ..Attendance::default() }
    }

    /// Time away before the game began doesn't count.
    pub(super) fn begin_game(&mut self, now: Millis) {
        (self.left_at, self.recorded_at) = ([now; 2], [now; 2]);
    }

    pub(super) fn follow(&mut self, room: &Room, timeouts: &RoomTimeouts) {
        self.claim_waits = Seat::BOTH.map(|seat| room.claim_wait(seat, timeouts));
        self.bots = Seat::BOTH.map(|seat| room.bot_in(seat).is_some());
    }

    pub(super) fn count_here(&mut self, count: Headcount, now: Millis) {
        for seat in Seat::BOTH.into_iter().filter(|seat| self.here.seats[*seat] && !count.seats[*seat]) {
            (self.left_at[seat], self.left_here_at[seat]) = (now, now);
        }
        self.here = count;
    }

    pub(super) fn count_elsewhere(&mut self, node: u64, count: Headcount, now: Millis) {
        if !self.forget(|other| other.node == node, now) {
            // It is new to the room, and doesn't know who is here.
            self.announced.0 = self.announced.0.filter(|_| self.here == Headcount::default());
        }
        if count != Headcount::default() {
            self.elsewhere.push(Elsewhere { node, count, heard_at: now });
        }
    }

    pub(super) fn forget_silent_nodes(&mut self, now: Millis) {
        self.forget(|other| other.heard_at + BELIEVED_FOR < now, now);
    }

    fn forget(&mut self, is_forgotten: impl Fn(&Elsewhere) -> bool, now: Millis) -> bool {
        let known = self.elsewhere.len();
        for other in self.elsewhere.extract_if(.., |other| is_forgotten(other)) {
            self.left_at = Seat::BOTH.map(|seat| if other.count.seats[seat] { now } else { self.left_at[seat] });
        }
        self.elsewhere.len() < known
    }

    /// The database shows that this seat had a socket then.
    pub(super) fn was_seen(&mut self, seat: Seat, at: Millis) {
        self.left_at[seat] = self.left_at[seat].max(at);
    }

    fn gist(&self) -> Gist {
        let counts = || self.elsewhere.iter().map(|other| other.count).chain([self.here]);
        let seats = Seat::BOTH.map(|seat| self.bots[seat] || counts().any(|count| count.seats[seat]));
        let claimable_at = Seat::BOTH.map(|seat| {
            self.claim_waits[seat].filter(|_| !seats[seat.other()]).map(|wait| self.left_at[seat.other()] + wait)
        });
        Gist { count: Headcount { seats, spectators: counts().map(|count| count.spectators).sum() }, claimable_at }
    }

    /// How long until each seat may claim the game. An outage gives the absent their whole time again.
    pub(super) fn claim_in(&self, now: Millis, last_outage_end: Option<Millis>) -> [Option<Millis>; 2] {
        let claimable_at = self.gist().claimable_at;
        Seat::BOTH.map(|seat| {
            let after_outage = last_outage_end.unwrap_or(0) + self.claim_waits[seat]?;
            Some((claimable_at[seat]?.max(after_outage) - now).max(0))
        })
    }

    pub(super) fn presence(&self, now: Millis, last_outage_end: Option<Millis>) -> Presence {
        let Headcount { seats, spectators } = self.gist().count;
        let claim_in_ms = self.claim_in(now, last_outage_end).map(|wait| wait.map(|wait| wait as u64));
        Presence { connected: seats, spectators, claim_in_ms }
    }

    /// What a socket is told as it enters. If the others were told something else, all must be told again, even if
    /// things soon stand as they did before.
    pub(super) fn presence_for_newcomer(&mut self, now: Millis, last_outage_end: Option<Millis>) -> Presence {
        if self.gist() != self.told.0 {
            self.told.0.count.spectators = u32::MAX;
        }
        self.presence(now, last_outage_end)
    }

    pub(super) fn has_news_for_sockets(&self) -> bool {
        self.here != Headcount::default() && self.gist() != self.told.0
    }

    /// True if the sockets are to be told now. A change in the size of a crowd can wait.
    pub(super) fn take_news_for_sockets(&mut self, now: Millis) -> bool {
        let (gist, (told, told_at)) = (self.gist(), self.told);
        let can_wait = (gist.count.seats, gist.claimable_at) == (told.count.seats, told.claimable_at)
            && gist.count.spectators > CROWD
            && now < told_at + CROWD_NEWS_EVERY;
        let is_due = self.has_news_for_sockets() && !can_wait;
        self.told = if is_due { (gist, now) } else { self.told };
        is_due
    }

    pub(super) fn has_news_for_nodes(&self) -> bool {
        self.announced.0 != Some(self.here)
    }

    /// What to tell the other nodes now, if anything. A room whose players are both here needs no reminders.
    pub(super) fn take_news_for_nodes(&mut self, now: Millis) -> Option<Headcount> {
        let is_whole =
            self.elsewhere.is_empty() && Seat::BOTH.iter().all(|seat| self.here.seats[*seat] || self.bots[*seat]);
        let needs_repeating = self.here != Headcount::default() && !is_whole && self.announced.1 + REPEAT_EVERY <= now;
        (self.has_news_for_nodes() || needs_repeating).then(|| {
            self.announced = (Some(self.here), now);
            self.here
        })
    }

    /// When the database should now say that this seat was last seen, if it should hear of it at all: on leaving, and
    /// four times within the time after which the game could be claimed.
    pub(super) fn take_sighting(&mut self, seat: Seat, now: Millis) -> Option<Millis> {
        let every = self.claim_waits[seat.other()]? / 4;
        let (seen_at, least_gap) = if self.here.seats[seat] { (now, every) } else { (self.left_here_at[seat], 0) };
        (seen_at > self.recorded_at[seat] + least_gap).then(|| {
            self.recorded_at[seat] = seen_at;
            seen_at
        })
    }

    /// The last sightings didn't reach the database.
    pub(super) fn forget_recording(&mut self) {
        self.recorded_at = [0; 2];
    }
}
