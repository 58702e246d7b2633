//! The sockets around one room. Sending never waits: a socket whose queue is full is dropped, and may rejoin.

use std::collections::BTreeMap;

use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use crate::{
    room::{Patience, Room},
    rules::Seat,
    time::{Millis, SECOND},
    wire::{Frame, Presence},
};

/// The frames that may wait for one socket.
pub(super) const OUTBOX: usize = 256;
/// A crowd of more than this hears of its own size only once in a while.
const CROWD: usize = 20;
const CROWD_NEWS_EVERY: Millis = 3 * SECOND;

pub(crate) fn encode(frame: &Frame) -> Utf8Bytes {
    let mut json = Vec::with_capacity(768);
    serde_json::to_writer(&mut json, frame).expect("a frame is plain data");
    Utf8Bytes::try_from(json).expect("JSON is UTF-8")
}

pub(super) struct Member {
    pub(super) id: u64,
    pub(super) seat: Option<Seat>,
    pub(super) outbox: mpsc::Sender<Utf8Bytes>,
}

#[derive(Default)]
pub(super) struct Audience {
    players: Vec<Member>,
    spectators: BTreeMap<u64, Member>,
    pub(super) lag_ms: [u16; 2],
    /// For a seat with no socket: since when.
    left_at: [Millis; 2],
    claim_waits: [Option<Millis>; 2],
    /// A built-in bot is always there.
    bots: [bool; 2],
    /// When a socket or a command last came or went.
    pub(super) used_at: Millis,
    told: Gist,
    told_at: Millis,
    has_news: bool,
}

/// What a presence frame says, apart from the ticking of time.
#[derive(Clone, Copy, Default, PartialEq)]
struct Gist {
    connected: [bool; 2],
    claimable_at: [Option<Millis>; 2],
    spectators: usize,
}

impl Audience {
    /// Nobody counts as gone for longer than this node has watched the room.
    pub(super) fn new(now: Millis) -> Audience {
        Audience { left_at: [now; 2], used_at: now, ..Audience::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.players.is_empty() && self.spectators.is_empty()
    }

    pub(super) fn spectators(&self) -> usize {
        self.spectators.len()
    }

    pub(super) fn add(&mut self, member: Member) {
        match member.seat {
            Some(_) => self.players.push(member),
            None => drop(self.spectators.insert(member.id, member)),
        }
    }

    pub(super) fn remove(&mut self, id: u64, seat: Option<Seat>, now: Millis) -> Option<Member> {
        self.used_at = now;
        let Some(seat) = seat else { return self.spectators.remove(&id) };
        self.left_at[seat] = now;
        self.players.extract_if(.., |member| member.id == id).next()
    }

    pub(super) fn send_to(&mut self, id: u64, frame: Utf8Bytes) {
        self.players.retain(|member| member.id != id || member.outbox.try_send(frame.clone()).is_ok());
    }

    /// The players come first. `own` is one seat's frame in place of the common one.
    pub(super) fn send_to_all(&mut self, common: &Utf8Bytes, own: Option<&(Seat, Utf8Bytes)>) {
        let takes = |member: &Member| {
            let frame = own.filter(|(seat, _)| member.seat == Some(*seat)).map_or(common, |(_, frame)| frame);
            member.outbox.try_send(frame.clone()).is_ok()
        };
        self.players.retain(takes);
        self.spectators.retain(|_, member| takes(member));
    }

    /// Time away before the game began doesn't count.
    pub(super) fn restart_absences(&mut self, now: Millis) {
        self.left_at = [now; 2];
    }

    pub(super) fn follow(&mut self, room: &Room, patience: &Patience) {
        self.claim_waits = Seat::BOTH.map(|seat| room.claim_wait(seat, patience));
        self.bots = Seat::BOTH.map(|seat| room.bot_in(seat).is_some());
    }

    fn gist(&self) -> Gist {
        let connected =
            Seat::BOTH.map(|seat| self.bots[seat] || self.players.iter().any(|member| member.seat == Some(seat)));
        let claimable_at = Seat::BOTH.map(|seat| {
            self.claim_waits[seat].filter(|_| !connected[seat.other()]).map(|wait| self.left_at[seat.other()] + wait)
        });
        Gist { connected, claimable_at, spectators: self.spectators.len() }
    }

    /// How long until each seat may claim the game. An outage gives the absent their whole time again.
    pub(super) fn claim_in(&self, now: Millis, last_outage_end: Option<Millis>) -> [Option<Millis>; 2] {
        let claimable_at = self.gist().claimable_at;
        Seat::BOTH.map(|seat| {
            let after_outage = last_outage_end.unwrap_or(0) + self.claim_waits[seat]?;
            Some((claimable_at[seat]?.max(after_outage) - now).max(0))
        })
    }

    pub(super) fn presence(&self, now: Millis, last_outage_end: Option<Millis>) -> Utf8Bytes {
        let Gist { connected, spectators, .. } = self.gist();
        let claim_in_ms = self.claim_in(now, last_outage_end).map(|wait| wait.map(|wait| wait as u64));
        encode(&Frame::Presence(Presence { connected, spectators: spectators as u32, claim_in_ms }))
    }

    /// True once for each stretch of time in which the sockets have something to hear.
    pub(super) fn starts_to_have_news(&mut self) -> bool {
        let starts = !self.has_news && !self.is_empty() && self.gist() != self.told;
        self.has_news |= starts;
        starts
    }

    /// Tells everyone who is here. False if that is put off until later.
    pub(super) fn tell_news(&mut self, now: Millis, last_outage_end: Option<Millis>) -> bool {
        let gist = self.gist();
        let only_the_crowd_changed = Gist { spectators: gist.spectators, ..self.told } == gist;
        if only_the_crowd_changed && gist.spectators > CROWD && now < self.told_at + CROWD_NEWS_EVERY {
            return false;
        }
        self.send_to_all(&self.presence(now, last_outage_end), None);
        (self.told, self.told_at, self.has_news) = (gist, now, false);
        true
    }
}
