//! The commands that have had no answer yet, and when it is right to send them again.

use serde::Serialize;

use crate::{
    rules::Seat,
    wire::{Command, State},
};

#[derive(Serialize)]
pub(super) struct Pending {
    #[serde(flatten)]
    pub command: Command,
    id: u64,
    /// The `seq` of the state that the program had last read when it sent the command.
    #[serde(skip)]
    seen: Option<u32>,
}

impl Pending {
    /// Whether this state shows that the command has had its effect, or no longer makes sense.
    fn is_settled_by(&self, state: &State, seat: Option<Seat>) -> bool {
        match self.command {
            Command::Move { turn, .. } => {
                turn < i64::from(state.turn) || !seat.is_some_and(|seat| state.to_move.contains(&seat))
            }
            Command::Resign => state.result.is_some(),
            Command::Offer { kind } if state.offers.iter().any(|made| made.kind == kind && Some(made.seat) == seat) => {
                true
            }
            // These name no turn. In any later state they could accept an offer that their sender never saw.
            _ => self.seen.is_some_and(|seen| seen != state.seq),
        }
    }
}

#[derive(Default)]
pub(super) struct Outbox {
    pending: Vec<Pending>,
    last_id: u64,
}

impl Outbox {
    pub(super) fn add(&mut self, command: Command, seen: Option<u32>) -> &Pending {
        self.last_id += 1;
        self.pending.push(Pending { command, id: self.last_id, seen });
        &self.pending[self.pending.len() - 1]
    }

    pub(super) fn pending(&self) -> &[Pending] {
        &self.pending
    }

    pub(super) fn find(&self, id: Option<u64>) -> Option<&Command> {
        self.pending.iter().find(|pending| Some(pending.id) == id).map(|pending| &pending.command)
    }

    pub(super) fn remove(&mut self, id: Option<u64>) {
        self.pending.retain(|pending| Some(pending.id) != id);
    }

    /// Returns how many there were.
    pub(super) fn clear(&mut self) -> usize {
        std::mem::take(&mut self.pending).len()
    }

    /// Drops the commands that this state shows to be done or out of date.
    pub(super) fn remove_settled(&mut self, state: &State, seat: Option<Seat>) {
        self.pending.retain_mut(|pending| {
            pending.seen.get_or_insert(state.seq);
            !pending.is_settled_by(state, seat)
        });
    }
}
