//! A tournament's automatic steps: a set start, recording results, opening games, breaks, the next round and the end.

use std::collections::HashMap;

use uuid::Uuid;

use super::{Leg, TournamentState, pairing};
use crate::{
    rules::{Outcome, Reason, Seat},
    support::time::{MINUTE, Millis, SECOND},
    wire::{EntrantKind, Format, TournamentStatus},
};

const WAIT_AFTER_MISSED_START: Millis = MINUTE;

impl TournamentState {
    /// Records the results of these rooms.
    pub fn record(&mut self, results: &HashMap<Uuid, Outcome>) {
        let format = self.settings.format;
        let mut unruled = Vec::new();
        for (seats, leg) in self.rounds.iter_mut().flatten().flat_map(|pairing| pairing.games_mut()) {
            let Some(&result) = leg.live_room().and_then(|room| results.get(&room)) else { continue };
            leg.played = Some(result);
            // It had ended before it could be called off.
            if leg.is_called_off && result.reason != Reason::Aborted {
                leg.set_ruling(None);
            }
            // Neither of two who have withdrawn goes through just because the other was to move.
            let have_both_left = seats.iter().all(|&index| self.entrants[index].withdrawn);
            if format == Format::Knockout && have_both_left && result.reason == Reason::Abandoned {
                leg.ruling.get_or_insert(Outcome::no_winner(Reason::Aborted));
            }
            unruled.extend(leg.ruling.is_none().then_some((seats, result)));
        }
        if format == Format::Arena && self.status == TournamentStatus::Running {
            unruled.into_iter().for_each(|(seats, result)| self.pause_absentees(seats, result));
        }
    }

    /// When [`TournamentState::advance`] next has work, if no game ends before.
    pub fn wake_at(&self) -> Option<Millis> {
        match self.status {
            TournamentStatus::Open => self.settings.starts_at.filter(|_| self.present().len() >= 2),
            TournamentStatus::Running if !self.is_ending => self.next_round_at.into_iter().chain(self.ends_at).min(),
            _ => None,
        }
    }

    /// If the set start has passed for want of entrants, the first two must not take the draw for themselves alone. An
    /// arena has no draw, and programs don't straggle in.
    pub fn put_off_missed_start(&mut self, before: &TournamentState, now: Millis) {
        let is_missed = before.status == TournamentStatus::Open && before.wake_at().is_none();
        let is_due = self.status == TournamentStatus::Open && self.wake_at().is_some_and(|at| at <= now);
        let is_unchanged = self.settings.starts_at == before.settings.starts_at;
        if is_missed && is_due && is_unchanged && self.settings.format != Format::Arena && self.has_people() {
            self.settings.starts_at = Some(now + WAIT_AFTER_MISSED_START);
        }
    }

    fn has_people(&self) -> bool {
        let is_person = |index: usize| matches!(self.entrants[index].kind, EntrantKind::Person | EntrantKind::Pupil);
        self.present().into_iter().any(is_person)
    }

    /// Does all that is due. Each game that it opens gets its room from `new_room_id`.
    pub fn advance(&mut self, now: Millis, new_room_id: impl FnMut() -> Uuid) {
        if self.status == TournamentStatus::Open && self.wake_at().is_some_and(|at| at <= now) {
            self.begin();
        }
        if self.status != TournamentStatus::Running {
            return;
        }
        if let Some(minutes) = self.settings.minutes {
            let ends_at = *self.ends_at.get_or_insert(now + Millis::from(minutes) * MINUTE);
            self.is_ending |= ends_at <= now || self.is_arena_full();
        }
        if self.is_ending {
            self.next_round_at = None;
            if self.unfinished_games().next().is_none() {
                self.finish();
            }
        } else if self.settings.format == Format::Arena {
            self.pair_free_entrants(now);
            self.open_games(new_room_id);
        } else {
            self.advance_rounds(now, new_room_id);
        }
    }

    fn advance_rounds(&mut self, now: Millis, mut new_room_id: impl FnMut() -> Uuid) {
        loop {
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

    /// Starts a tournament that is open.
    pub(super) fn begin(&mut self) {
        if self.settings.format == Format::Swiss && self.settings.rounds.is_none() {
            self.settings.rounds = Some(pairing::planned_rounds(self) as u32);
            self.settings.has_default_rounds = true;
        }
        self.entrants.iter_mut().for_each(|entrant| entrant.entered_after = entrant.withdrawn.into());
        self.status = TournamentStatus::Running;
        self.begin_round();
    }

    pub(super) fn begin_round(&mut self) {
        self.rounds.extend(pairing::next_round(self));
        self.next_round_at = None;
    }

    pub(super) fn finish(&mut self) {
        self.status = TournamentStatus::Finished;
        self.is_ending = false;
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
                let room = walkover.is_none().then(&mut new_room_id);
                pairing.legs.push(Leg { room, played: walkover, ruling: None, is_called_off: false });
            }
        }
    }

    /// Only people need a break, and only after a round in which something was played.
    fn break_length(&self) -> Millis {
        let mut legs = self.rounds.last().into_iter().flatten().flat_map(|pairing| &pairing.legs);
        match legs.any(|leg| leg.room.is_some()) && self.has_people() {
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
            if !entrant.withdrawn && was_in_both_rounds && games == 2 * self.settings.games_per_pairing {
                entrant.withdrawn = true;
                // They are back for the next board.
                entrant.arena.is_paused = self.series.is_some();
            }
        }
    }
}
