//! A tournament's automatic steps: recording results, opening games, breaks, and starting the next round.

use std::collections::HashMap;

use uuid::Uuid;

use super::{Leg, TournamentState, pairing};
use crate::{
    rules::{Outcome, Reason, Seat},
    support::time::{Millis, SECOND},
    wire::{EntrantKind, Format, TournamentStatus},
};

impl TournamentState {
    /// Records the results of these rooms.
    pub fn record(&mut self, results: &HashMap<Uuid, Outcome>) {
        for leg in self.rounds.iter_mut().flatten().flat_map(|pairing| &mut pairing.legs) {
            if let Some(room) = leg.live_room() {
                leg.played = results.get(&room).copied();
            }
        }
    }

    /// Does all that is due: further games of a pairing, a break, the next round, or the end. Each game that it
    /// opens gets its room from `new_room_id`.
    pub fn advance(&mut self, now: Millis, mut new_room_id: impl FnMut() -> Uuid) {
        while self.status == TournamentStatus::Running {
            self.open_games(&mut new_room_id);
            if !self.is_round_over() {
                self.next_round_at = None;
                return;
            }
            self.withdraw_absentees();
            if self.rounds.len() >= pairing::planned_rounds(self) {
                return self.finish();
            }
            if self.settings.manual_rounds {
                self.next_round_at = None;
                return;
            }
            let after_break = now + self.break_length();
            if now < *self.next_round_at.get_or_insert(after_break) {
                return;
            }
            self.begin_round();
        }
    }

    pub(super) fn begin_round(&mut self) {
        self.rounds.push(pairing::next_round(self));
        self.next_round_at = None;
    }

    pub(super) fn finish(&mut self) {
        self.status = TournamentStatus::Finished;
        self.next_round_at = None;
    }

    fn open_games(&mut self, mut new_room_id: impl FnMut() -> Uuid) {
        for pairing in self.rounds.last_mut().into_iter().flatten() {
            while let Some(seats) = pairing.seats(pairing.legs.len()).filter(|_| pairing.needs_leg(&self.settings)) {
                let walkover = match seats.map(|index| self.entrants[index].withdrawn) {
                    [false, false] => None,
                    [false, true] => Some(Outcome::win(Seat::First, Reason::Forfeit)),
                    [true, false] => Some(Outcome::win(Seat::Second, Reason::Forfeit)),
                    [true, true] => Some(Outcome::no_winner(Reason::Aborted)),
                };
                pairing.legs.push(Leg {
                    room: walkover.is_none().then(&mut new_room_id),
                    played: walkover,
                    ruling: None,
                });
            }
        }
    }

    /// Only people need a break, and only after a round in which something was played.
    fn break_length(&self) -> Millis {
        let is_person = |index: usize| matches!(self.entrants[index].kind, EntrantKind::Person | EntrantKind::Pupil);
        let mut legs = self.rounds.last().into_iter().flatten().flat_map(|pairing| &pairing.legs);
        match legs.any(|leg| leg.room.is_some()) && self.present().into_iter().any(is_person) {
            true => Millis::from(self.settings.break_s) * SECOND,
            false => 0,
        }
    }

    /// A Swiss stops pairing someone who has abandoned every game of two rounds in a row, since each such
    /// round leaves an opponent idle. They may enter again.
    fn withdraw_absentees(&mut self) {
        if self.settings.format != Format::Swiss {
            return;
        }
        let [.., before, last] = self.rounds.as_slice() else { return };
        let mut abandoned = vec![0; self.entrants.len()];
        for (seats, leg) in before.iter().chain(last).flat_map(|pairing| pairing.games()) {
            if let Some(Outcome { winner: Some(winner), reason: Reason::Abandoned }) = leg.result() {
                abandoned[seats[winner.other()]] += 1;
            }
        }
        for (entrant, games) in self.entrants.iter_mut().zip(abandoned) {
            let was_in_both_rounds = entrant.present_after as usize + 2 <= self.rounds.len();
            entrant.withdrawn |= was_in_both_rounds && games == 2 * self.settings.games_per_pairing;
        }
    }
}
