//! The sockets in one room. Sending never waits: a socket that has fallen behind is dropped, and may rejoin.

use std::{mem::take, sync::Arc};

use arrayvec::ArrayVec;

use super::{
    frame_sink::FrameSink,
    presence::{Headcount, PresenceTracker},
    receipts::Receipts,
    spectators::Spectators,
};
use crate::{
    rules::Seat,
    support::{crowd_thread::CrowdThread, time::Millis},
};

struct PlayerSocket {
    connection: u64,
    seat: Seat,
    sink: Arc<dyn FrameSink>,
}

#[derive(Default)]
pub(super) struct Subscribers {
    players: Vec<PlayerSocket>,
    pub spectators: Spectators,
    pub presence: PresenceTracker,
    pub receipts: Receipts,
    /// Each seat's round trip, as last measured.
    pub lag_ms: [u16; 2],
    /// When a socket last came or went.
    pub used_at: Millis,
    /// Whether the room is queued to have its presence sent.
    pub is_queued: bool,
    /// How often the room has gone back to what is stored. A command from before the last time is refused.
    pub rewinds: u32,
}

impl Subscribers {
    pub(super) fn new(now: Millis) -> Subscribers {
        Subscribers { presence: PresenceTracker::new(now), used_at: now, ..Subscribers::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.players.is_empty() && self.spectators.count() == 0
    }

    pub(super) fn add(&mut self, connection: u64, seat: Option<Seat>, sink: Arc<dyn FrameSink>, thread: &CrowdThread) {
        match seat {
            Some(seat) => self.players.push(PlayerSocket { connection, seat, sink }),
            None => self.spectators.add(connection, sink, thread),
        }
    }

    /// Nothing more reaches it once this returns.
    pub(super) fn remove(&mut self, connection: u64) {
        self.players.retain(|player| player.connection != connection);
        self.spectators.remove(connection);
    }

    pub(super) fn sinks_of(&self, seat: Seat) -> impl Iterator<Item = &dyn FrameSink> {
        self.players.iter().filter(move |player| player.seat == seat).map(|player| &*player.sink)
    }

    /// Brings the presence in line with the sockets. The clock is read only if it changes.
    pub(super) fn recount(&mut self, now: impl FnOnce() -> Millis) {
        let seats = Seat::each(|seat| self.players.iter().any(|player| player.seat == seat));
        let count = Headcount { seats, spectators: self.spectators.count() as u32 };
        if count != self.presence.local() {
            self.used_at = now();
            self.presence.set_local(count, self.used_at);
        }
    }

    /// Sends each socket the frames for its seat, in one write. The players come first.
    pub(super) fn broadcast<'a, F>(&mut self, frames_for: impl Fn(Option<Seat>) -> F)
    where
        F: IntoIterator<Item = &'a str>,
    {
        let frames_for = |seat| ArrayVec::<&str, 2>::from_iter(frames_for(seat));
        self.players.retain(|player| player.sink.deliver(&frames_for(Some(player.seat))));
        self.spectators.broadcast(&frames_for(None));
    }

    /// Closes the sockets of a seat that has passed to another player.
    pub(super) fn close_seat(&mut self, seat: Seat) {
        self.players.extract_if(.., |player| player.seat == seat).for_each(|player| player.sink.disconnect());
    }

    /// Closes every socket, because what they were shown is not stored.
    pub(super) fn close_for_rewind(&mut self) {
        self.rewinds += 1;
        let players = take(&mut self.players).into_iter().map(|player| player.sink);
        for sink in players.chain(take(&mut self.spectators).into_sinks()) {
            sink.close_for_rewind();
        }
    }
}
