//! The sockets around one room. Sending never waits: a socket that has fallen behind is dropped, and may rejoin.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::{
    presence::{Attendance, Headcount},
    spectators::{Gallery, Spectators},
};
use crate::{rules::Seat, support::time::Millis, wire::Frame};

pub(crate) fn encode(frame: &Frame) -> String {
    let mut json = Vec::with_capacity(768);
    serde_json::to_writer(&mut json, frame).expect("a frame is plain data");
    String::from_utf8(json).expect("JSON is UTF-8")
}

/// Where a room puts one connection's frames. Whoever changes the room calls it, which spares each frame a queue and
/// the waking of another task.
pub(crate) trait FrameSink: Send + Sync {
    /// Never waits. False if the connection is gone, or so far behind that it has been hung up on.
    fn deliver(&self, frames: &[&str]) -> bool;
    fn hang_up(&self);
}

struct Seated {
    id: u64,
    seat: Seat,
    sink: Arc<dyn FrameSink>,
}

#[derive(Default)]
pub(super) struct Audience {
    players: Vec<Seated>,
    pub(super) spectators: Spectators,
    pub(super) attendance: Attendance,
    pub(super) lag_ms: [u16; 2],
    /// When a socket last came or went.
    pub(super) used_at: Millis,
    /// Whether it is queued to have its presence told.
    pub(super) is_stirred: bool,
}

impl Audience {
    pub(super) fn new(now: Millis) -> Audience {
        Audience { attendance: Attendance::new(now), used_at: now, ..Audience::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.players.is_empty() && self.spectators.count() == 0
    }

    pub(super) fn add(&mut self, id: u64, seat: Option<Seat>, sink: Arc<dyn FrameSink>, gallery: &Gallery) {
        match seat {
            Some(seat) => self.players.push(Seated { id, seat, sink }),
            None => self.spectators.add(id, sink, gallery),
        }
    }

    /// Nothing more reaches it once this returns.
    pub(super) fn remove(&mut self, id: u64) {
        self.players.retain(|player| player.id != id);
        self.spectators.remove(id);
    }

    pub(super) fn recount(&mut self, now: impl FnOnce() -> Millis) {
        let seats = Seat::BOTH.map(|seat| self.players.iter().any(|player| player.seat == seat));
        let count = Headcount { seats, spectators: self.spectators.count() as u32 };
        if count != self.attendance.here {
            self.used_at = now();
            self.attendance.count_here(count, self.used_at);
        }
    }

    /// Sends each socket the frames for its seat, in one write. The players come first.
    pub(super) fn send<'a, F>(&mut self, frames_for: impl Fn(Option<Seat>) -> F)
    where
        F: IntoIterator<Item = &'a str>,
    {
        let frames_for = |seat| ArrayVec::<&str, 2>::from_iter(frames_for(seat));
        self.players.retain(|player| player.sink.deliver(&frames_for(Some(player.seat))));
        self.spectators.send(&frames_for(None));
    }

    /// The presence frame, if one is due.
    pub(super) fn take_presence(&mut self, now: Millis, outage_end: impl FnOnce() -> Option<Millis>) -> Option<String> {
        let is_due = self.attendance.take_news_for_sockets(now);
        is_due.then(|| encode(&Frame::Presence(self.attendance.presence(now, outage_end()))))
    }
}
