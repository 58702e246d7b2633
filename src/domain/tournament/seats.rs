//! The seats that an entrant has had, and which they are due.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SeatHistory {
    /// Games in seat 0, minus games in seat 1.
    pub balance: i32,
    /// How many games running they have had their latest seat: positive for seat 0, and negative for seat 1.
    pub streak: i32,
}

impl SeatHistory {
    pub(super) fn add(&mut self, is_first: bool) {
        let step = if is_first { 1 } else { -1 };
        self.balance += step;
        self.streak = if self.streak.signum() == step { self.streak + step } else { step };
    }

    /// Of two opponents, the one with the lower key gets seat 0. Avoiding a third game running in one seat comes
    /// first, then the balance, and then alternation.
    pub(super) fn key(self) -> (i32, i32, i32) {
        ((self.streak / 2).signum(), self.balance, self.streak)
    }

    /// Whether one of the two would get a seat for the third time running.
    pub(super) fn forces_third(self, other: SeatHistory) -> bool {
        matches!((self.streak, other.streak), (2.., 2..) | (..=-2, ..=-2))
    }

    /// Whether both need the same seat, so that one gets a third running, or goes three games out of balance.
    pub(super) fn needs_same_seat(self, other: SeatHistory) -> bool {
        let need = |seats: SeatHistory| if seats.streak.abs() >= 2 { seats.streak / 2 } else { seats.balance / 2 };
        need(self) * need(other) > 0
    }

    pub(super) fn is_due_same_seat(self, other: SeatHistory) -> bool {
        let due = |seats: SeatHistory| if seats.balance == 0 { seats.streak } else { seats.balance }.signum();
        due(self) * due(other) > 0
    }
}
