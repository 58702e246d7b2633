//! The sockets around one room. Sending never waits: a socket whose queue is full is dropped, and may rejoin.

use std::collections::BTreeMap;

use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::attendance::{Attendance, Headcount};
use crate::{rules::Seat, time::Millis, wire::Frame};

/// The frames that may wait for one socket.
pub(super) const OUTBOX: usize = 256;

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

    pub(super) fn remove(&mut self, id: u64) -> Option<Member> {
        self.players.extract_if(.., |member| member.id == id).next().or_else(|| self.spectators.remove(&id))
    }

    pub(super) fn recount(&mut self, now: impl FnOnce() -> Millis) {
        let seats = Seat::BOTH.map(|seat| self.players.iter().any(|member| member.seat == Some(seat)));
        let count = Headcount { seats, spectators: self.spectators.len() as u32 };
        if count != self.attendance.here {
            self.used_at = now();
            self.attendance.count_here(count, self.used_at);
        }
    }

    pub(super) fn send_to(&mut self, id: u64, frame: Utf8Bytes) {
        self.players.retain(|member| member.id != id || member.outbox.try_send(frame.clone()).is_ok());
    }

    pub(super) fn send_to_some(&mut self, frame: &Utf8Bytes, hears: impl Fn(Option<Seat>) -> bool) {
        let stays = |member: &Member| !hears(member.seat) || member.outbox.try_send(frame.clone()).is_ok();
        self.players.retain(stays);
        self.spectators.retain(|_, member| stays(member));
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
}
