//! Telling whether the server's database has gone back in time.

use std::cmp::Ordering;

use crate::{
    rules::{Position, Seat},
    wire::{Offer, State},
};

/// Enough of a state to tell whether a later one can have followed from it.
#[derive(PartialEq)]
pub(super) struct Place {
    pub seq: u32,
    turn: u32,
    position: Position,
    to_move: Vec<Seat>,
    offers: Vec<Offer>,
}

impl Place {
    pub(super) fn of(state: &State) -> Place {
        let State { seq, turn, .. } = *state;
        Place {
            seq,
            turn,
            position: state.position.clone(),
            to_move: state.to_move.clone(),
            offers: state.offers.clone(),
        }
    }

    /// False if the server's database has lost this state, as after a failover or a restore.
    pub(super) fn leads_to(&self, state: &State) -> bool {
        if state.seq == self.seq {
            return Place::of(state) == *self;
        }
        match state.turn.cmp(&self.turn) {
            Ordering::Less => false,
            Ordering::Equal => state.seq > self.seq && state.position == self.position,
            Ordering::Greater => state.seq > self.seq,
        }
    }
}
