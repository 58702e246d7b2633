//! What a player is told when a game may not begin. A block reads the same as a ban, a deletion or a class's rule.

use crate::wire::{Code, Problem};

/// For a player who was banned or deleted while their request was on its way.
pub(crate) fn cannot_play() -> Problem {
    Code::Forbidden.because("this player is deleted or banned, and can't take part").with_cause("cannot_take_part")
}

pub(super) fn seat_not_open() -> Problem {
    Code::Forbidden.because("this seat is not open to you; you can watch").with_cause("seat_not_open")
}

pub(super) fn no_rematch() -> Problem {
    Code::Forbidden.because("this game can have no rematch").with_cause("no_rematch")
}

pub(super) fn no_seat() -> Problem {
    Code::Forbidden.because("you have no seat in this room; join it first, by a socket or by POST /rooms/{id}/join")
}
