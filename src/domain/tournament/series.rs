//! A series: one field of programs plays a tournament on each of several boards. Only the current board has an
//! unfinished tournament, whose settings list the boards still to come.

use uuid::Uuid;

use super::{ArenaEntry, Entrant, TournamentSettings, TournamentState};
use crate::{
    support::time::Millis,
    wire::{Code, EntrantKind, Problem, TournamentStatus},
};

impl TournamentState {
    /// An open tournament is the first of a series for as long as it has later boards.
    pub(super) fn update_series(&mut self) {
        if self.series.is_none_or(|first| first == self.id) {
            self.series = (!self.settings.later_boards.is_empty()).then_some(self.id);
        }
    }

    /// People would get no break and no say between boards, and a pupil's card is for one tournament.
    pub(super) fn check_series_takes(&self, kind: EntrantKind) -> Result<(), Problem> {
        match self.series.is_none() || matches!(kind, EntrantKind::Agent | EntrantKind::Bot) {
            true => Ok(()),
            false => Err(Code::BadRequest
                .because("a tournament on several boards takes only agents and bots")
                .with_cause("series_for_programs")),
        }
    }

    /// No board follows this one, unless one has already.
    pub fn drop_later_boards(&mut self) {
        if self.status != TournamentStatus::Finished {
            self.settings.later_boards.clear();
        }
    }

    /// The tournament on the next board, if this one has finished since `before`. It is due to start at once, unless
    /// the organiser starts each round. Whoever was withdrawn only for being away gets another chance.
    pub fn next_in_series(
        &self,
        before: &TournamentState,
        id: Uuid,
        now: Millis,
        mut draw_lot: impl FnMut() -> i64,
    ) -> Option<TournamentState> {
        if before.status == TournamentStatus::Finished || self.status != TournamentStatus::Finished {
            return None;
        }
        let (&size, later_boards) = self.settings.later_boards.split_first()?;
        let settings = TournamentSettings {
            setup: size.applied_to(&self.settings.setup),
            later_boards: later_boards.to_vec(),
            rounds: self.settings.rounds_asked(),
            has_default_rounds: false,
            starts_at: (!self.settings.manual_rounds).then_some(now),
            ..self.settings.clone()
        };
        let entrants = self.entrants.iter().map(|entrant| Entrant {
            lot: draw_lot(),
            entered_after: 0,
            present_after: 0,
            withdrawn: entrant.withdrawn && !entrant.arena.is_paused,
            arena: ArenaEntry::default(),
            ..entrant.clone()
        });
        // A series is read in order of creation.
        let created_at = now.max(self.created_at + 1);
        let next = TournamentState {
            series: self.series,
            entrants: entrants.collect(),
            ..TournamentState::new(id, self.organiser.clone(), settings, created_at)
        };
        (next.present().len() >= 2).then_some(next)
    }
}
