//! The sockets around one room. Sending never waits: a socket whose queue is full is dropped, and may rejoin.

use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::{
    attendance::{Attendance, Headcount},
    gallery::{Gallery, Order, Spectators},
};
use crate::{rules::Seat, time::Millis, wire::Frame};

/// The frames that may wait for one socket.
pub(super) const OUTBOX: usize = 256;

pub(crate) fn encode(frame: &Frame) -> Utf8Bytes {
    let mut json = Vec::with_capacity(768);
    serde_json::to_writer(&mut json, frame).expect("a frame is plain data");
    Utf8Bytes::try_from(json).expect("JSON is UTF-8")
}

pub(super) type Outbox = mpsc::Sender<Utf8Bytes>;

struct Seated {
    id: u64,
    seat: Seat,
    outbox: Outbox,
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

    pub(super) fn add(&mut self, id: u64, seat: Option<Seat>, outbox: Outbox, gallery: &Gallery) {
        match seat {
            Some(seat) => self.players.push(Seated { id, seat, outbox }),
            None => self.spectators.add(id, outbox, gallery),
        }
    }

    pub(super) fn remove(&mut self, id: u64) {
        self.players.retain(|player| player.id != id);
        self.spectators.order(Order::Remove(id));
    }

    pub(super) fn recount(&mut self, now: impl FnOnce() -> Millis) {
        let seats = Seat::BOTH.map(|seat| self.players.iter().any(|player| player.seat == seat));
        let count = Headcount { seats, spectators: self.spectators.count() as u32 };
        if count != self.attendance.here {
            self.used_at = now();
            self.attendance.count_here(count, self.used_at);
        }
    }

    pub(super) fn send_to(&mut self, id: u64, frame: Utf8Bytes) {
        self.players.retain(|player| player.id != id || player.outbox.try_send(frame.clone()).is_ok());
    }

    /// Sends each socket the frame for its seat, if there is one. The players come first.
    pub(super) fn send<'a>(&mut self, frame_for: impl Fn(Option<Seat>) -> Option<&'a Utf8Bytes>) {
        let stays = |player: &Seated| {
            frame_for(Some(player.seat)).is_none_or(|frame| player.outbox.try_send(frame.clone()).is_ok())
        };
        self.players.retain(stays);
        if let Some(frame) = frame_for(None).filter(|_| self.spectators.count() > 0) {
            self.spectators.order(Order::Send(frame.clone()));
        }
    }
}
