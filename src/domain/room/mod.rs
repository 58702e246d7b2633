//! One match, as a pure state machine. A command is judged and becomes an event ([`judge`]), so does the passing of
//! time ([`timeouts`]), and the state is a fold over the events ([`apply`]).

mod apply;
mod clock;
mod deadline;
mod event;
mod fixture;
mod gifts;
mod given;
mod holds;
mod judge;
mod moment;
mod moves;
mod notes;
mod offers;
#[cfg(test)]
mod tests;
mod timeouts;
mod view;

use std::sync::Arc;

pub(crate) use apply::BadLog;
use arrayvec::ArrayVec;
pub(crate) use clock::MOST_LAG_MS;
pub(crate) use event::{CallOff, Entry, Event, Head, Marks, RoomSettings};
pub(crate) use judge::CommandContext;
pub(crate) use moment::{Moment, Outages, RoomTimeouts};
pub(crate) use notes::{Comments, MoveNote};
pub(crate) use timeouts::FLAG_GRACE;
use uuid::Uuid;
pub(crate) use view::RoomListing;

use self::{
    clock::Clocks,
    moves::{Moves, Played},
    offers::Offers,
};
use crate::{
    domain::bots::bot_level,
    rules::{Game, Outcome, Reason, Seat, SeatMove, Step},
    support::time::Millis,
    wire::{EndedOffer, Status},
};

/// Change it only by [`Room::apply`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Room {
    pub id: Uuid,
    pub settings: Arc<RoomSettings>,
    pub seq: u32,
    pub turn: u32,
    pub players: [Option<Uuid>; 2],
    /// Whom each seat of a fixture is kept for.
    reserved: [Option<Uuid>; 2],
    called_off: Option<CallOff>,
    /// It holds any secret choice.
    pub game: Game,
    pub result: Option<Outcome>,
    pub opened_at: Millis,
    /// When its last seat was taken.
    started_at: Millis,
    pub finished_at: Option<Millis>,
    /// The time of the last event. No later event is earlier.
    pub changed_at: Millis,
    /// Since when the room has waited for a player or a move.
    idle_since: Millis,
    /// Since when the game has stood in this position. Unlike `idle_since`, a secret choice leaves it alone.
    turn_since: Millis,
    played: Moves,
    has_moved: [bool; 2],
    /// When each seat last moved, or else when the game began. No absence counts from earlier.
    pub active_at: [Millis; 2],
    /// The move, or the two moves of a race, that led to this position, and their steps.
    last: ArrayVec<SeatMove, 2>,
    steps: Vec<Step>,
    clocks: Option<Clocks>,
    /// How much of the time since the last move was excused.
    excused: Millis,
    /// How often each seat has given the other more time.
    gifts: [u8; 2],
    offers: Offers,
    /// The offer that the last event declined or withdrew.
    ended_offer: Option<EndedOffer>,
    rematch: Option<Uuid>,
}

impl Room {
    pub(crate) fn head(&self) -> Head {
        Head { seq: self.seq, at: self.changed_at }
    }

    pub(crate) fn status(&self) -> Status {
        match self.result {
            Some(_) => Status::Finished,
            None if !self.is_match() => Status::Waiting,
            None => Status::Playing,
        }
    }

    /// Whether it belongs in history: false for an invitation that nobody has taken.
    pub(crate) fn is_match(&self) -> bool {
        !self.players.contains(&None) || self.settings.imported.is_some()
    }

    /// Whether its result is rated. A tournament's ruling, or a game that one seat never began, says nothing of how the
    /// two play.
    pub(crate) fn moves_ratings(&self) -> bool {
        let is_by_play = self.result.is_some_and(|result| result.reason != Reason::Adjudication);
        self.settings.rated && self.have_both_moved() && is_by_play
    }

    pub(crate) fn have_both_moved(&self) -> bool {
        self.has_moved == [true; 2]
    }

    pub(crate) fn seat_of(&self, player: Uuid) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|seat| self.players[*seat] == Some(player))
    }

    /// The level of the built-in bot that holds this seat.
    pub(crate) fn bot_in(&self, seat: Seat) -> Option<u8> {
        self.players[seat].and_then(bot_level)
    }

    pub(crate) fn waits_for(&self, seat: Seat) -> bool {
        self.status() == Status::Playing && self.game.is_to_move(seat)
    }

    /// The moves that stand and that everyone may see.
    pub(crate) fn moves(&self) -> impl Iterator<Item = SeatMove> {
        self.shown_moves().iter().map(|played| played.mv)
    }

    fn shown_moves(&self) -> &[Played] {
        let standing = self.played.standing();
        &standing[..standing.len() - usize::from(self.game.secret().is_some())]
    }

    /// How many of [`Room::moves`] the room began with.
    pub(crate) fn given_moves(&self) -> usize {
        self.moves().take(self.settings.moves.len()).count()
    }

    /// Gives an event the next place in the log.
    pub(crate) fn entry(&self, event: Event, now: Millis) -> Entry {
        Entry { seq: self.seq + 1, at: now.max(self.changed_at), event }
    }
}
