//! Changing a tournament's settings: any of them before the start, and a few afterwards.

use super::{
    TournamentSettings, TournamentState,
    settings::{can_be_seeded, default_show_up_s, start_time, tournament_name},
};
use crate::{
    domain::ratings,
    support::time::{Calendar, Millis},
    wire::{Code, EntrantKind, Format, NewTournament, Problem, Seeding, TournamentChange, TournamentStatus},
};

impl TournamentState {
    /// A field that is sent with the value that it has already is no change, so a form can be sent whole.
    pub fn adjust(&mut self, change: &TournamentChange, now: Millis, calendar: &Calendar) -> Result<(), Problem> {
        let old = &self.settings;
        let name = change.name.as_deref().map(tournament_name).transpose()?.unwrap_or_else(|| old.name.clone());
        let starts_at = match change.starts_at {
            Some(date) if date != old.starts_at.map(|at| calendar.timestamp(at)) => {
                date.map(|date| start_time(date, now, calendar)).transpose()?
            }
            _ => old.starts_at,
        };
        let new = TournamentSettings::with_checked(name, starts_at, changed_request(old, change))?;
        if self.status != TournamentStatus::Open {
            return self.adjust_after_start(new);
        }
        self.check_entrants_fit(&new)?;
        self.settings = new;
        self.update_series();
        let pupils = self.classes.iter().map(|_| EntrantKind::Pupil);
        pupils
            .chain(self.entrants.iter().map(|entrant| entrant.kind))
            .try_for_each(|kind| self.check_series_takes(kind))
    }

    fn adjust_after_start(&mut self, asked: TournamentSettings) -> Result<(), Problem> {
        let old = &self.settings;
        let TournamentSettings { manual_rounds, closed, chat, .. } = asked;
        let allowed = TournamentSettings { name: asked.name.clone(), manual_rounds, closed, chat, ..old.clone() };
        if asked != (TournamentSettings { rounds: old.rounds_asked(), has_default_rounds: false, ..allowed.clone() }) {
            return Err(Code::BadRequest
                .because("once a tournament has started, only name, manual_rounds, closed and chat can be changed")
                .with_cause("tournament_started"));
        }
        self.settings = allowed;
        Ok(())
    }

    fn check_entrants_fit(&self, settings: &TournamentSettings) -> Result<(), Problem> {
        settings.check_entrant_count(self.entrants.len())?;
        for entrant in self.entrants.iter().filter(|entrant| !entrant.withdrawn) {
            if settings.rated {
                ratings::check_player(&entrant.player)?;
            }
            if entrant.kind == EntrantKind::Agent {
                settings.check_for_agents()?;
            }
        }
        Ok(())
    }
}

/// The request that would have made the changed settings. What belonged to an earlier game, format or clock goes back
/// to its default, unless the change names it.
fn changed_request(old: &TournamentSettings, change: &TournamentChange) -> NewTournament {
    let format = change.format.unwrap_or(old.format);
    let is_arena = format == Format::Arena;
    let game = change.game.unwrap_or(old.setup.game);
    let kept_setup = Some(&old.setup).filter(|setup| setup.game == game);
    let chosen_show_up_s = Some(old.show_up_s).filter(|&seconds| seconds != default_show_up_s(old.clock));
    NewTournament {
        name: String::new(),
        starts_at: None,
        format,
        game,
        rules: change.rules.clone().unwrap_or_else(|| kept_setup.map(|setup| setup.rules.clone())),
        start: change.start.clone().unwrap_or_else(|| kept_setup.and_then(|setup| setup.start.clone())),
        clock: change.clock.unwrap_or(old.clock),
        rounds: change.rounds.unwrap_or(old.rounds_asked().filter(|_| format == Format::Swiss)),
        minutes: change.minutes.unwrap_or(old.minutes.filter(|_| is_arena)),
        rated: change.rated.unwrap_or(old.rated),
        fair_start: change.fair_start.unwrap_or(old.fair_start && kept_setup.is_some()),
        seeding: change.seeding.unwrap_or(if can_be_seeded(format) { old.seeding } else { Seeding::Random }),
        games_per_pairing: change.games_per_pairing.or((!is_arena).then_some(old.games_per_pairing)),
        manual_rounds: change.manual_rounds.unwrap_or(old.manual_rounds && !is_arena),
        break_s: change.break_s.or(Some(old.break_s)),
        show_up_s: change.show_up_s.unwrap_or(chosen_show_up_s),
        public: change.public.unwrap_or(old.public),
        closed: change.closed.unwrap_or(old.closed),
        chat: change.chat.or(Some(old.chat)),
        later_boards: change.later_boards.clone().or(kept_setup.map(|_| old.later_boards.clone())).unwrap_or_default(),
    }
}
