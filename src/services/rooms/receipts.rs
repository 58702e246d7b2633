//! How much of a room each seat's sockets on this node are known to have received.

use uuid::Uuid;

use crate::{domain::room::Room, rules::Seat, support::time::Millis};

/// The `seq` that had been sent at some time.
#[derive(Clone, Copy, Default)]
struct Mark {
    seq: u32,
    at: Millis,
}

impl Mark {
    fn covers(self, seq: u32, at: Millis) -> bool {
        self.seq >= seq && self.at >= at
    }
}

#[derive(Default)]
pub(super) struct Receipts {
    players: [Option<Uuid>; 2],
    sent_seq: u32,
    answered: [Mark; 2],
    pinged: [Mark; 2],
}

impl Receipts {
    /// The sockets are being sent this state.
    pub(super) fn read_room(&mut self, room: &Room) {
        self.players = room.players;
        self.sent_seq = room.seq;
    }

    pub(super) fn seat_of(&self, player: Uuid) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|seat| self.players[*seat] == Some(player))
    }

    pub(super) fn confirm(&mut self, seat: Seat, now: Millis) {
        self.answered[seat] = Mark { seq: self.sent_seq, at: now };
    }

    pub(super) fn last_answer(&self) -> Millis {
        self.answered[0].at.max(self.answered[1].at)
    }

    pub(super) fn has_seen(&self, seat: Seat, seq: u32, at: Millis) -> bool {
        self.answered[seat].covers(seq, at)
    }

    /// True if a ping now would confirm this `seq` and time, and no earlier one would. It then counts as sent.
    pub(super) fn take_ping(&mut self, seat: Seat, seq: u32, at: Millis, now: Millis) -> bool {
        let ping = Mark { seq: self.sent_seq, at: now };
        let is_due = ping.covers(seq, at) && !self.pinged[seat].covers(seq, at);
        if is_due {
            self.pinged[seat] = ping;
        }
        is_due
    }
}
