//! The commands of organisers and entrants: enter, withdraw, start, stop and set a result.
//!
//! Call [`TournamentState::advance`] after each. A refused command may leave the state half changed: don't store it.

use uuid::Uuid;

use super::{ArenaEntry, Entrant, TournamentState};
use crate::{
    domain::ratings,
    rules::{Outcome, Reason, Seat},
    wire::{Code, EntrantKind, Format, Player, Problem, Ruling, TournamentStatus},
};

/// Why a player may not play.
pub(crate) enum Absence {
    Banned,
    Deleted,
    /// A guest who is being merged into this account.
    Merged(Player),
}

fn refuse<T>(why: impl ToString) -> Result<T, Problem> {
    Err(Code::BadRequest.because(why))
}

impl TournamentState {
    pub fn require_organiser(&self, caller: Uuid) -> Result<(), Problem> {
        match caller == self.organiser.id || self.co_organisers.contains(&caller) {
            true => Ok(()),
            false => {
                Err(Code::Forbidden.because("only the tournament's organiser may do this").with_cause("organiser_only"))
            }
        }
    }

    pub(super) fn require_unfinished(&self) -> Result<(), Problem> {
        match self.status {
            TournamentStatus::Finished => {
                Err(Code::NotPlaying.because("the tournament has finished").with_cause("tournament_finished"))
            }
            _ => Ok(()),
        }
    }

    pub fn require_more_games(&self) -> Result<(), Problem> {
        self.require_unfinished()?;
        match self.is_ending {
            true => Err(Code::NotPlaying
                .because("the tournament is ending, and no more games begin")
                .with_cause("tournament_ending")),
            false => Ok(()),
        }
    }

    /// Enters a player, or takes back one who withdrew. Entering twice is the same as once.
    pub fn enter(&mut self, player: Player, kind: EntrantKind, lot: i64) -> Result<(), Problem> {
        self.require_more_games()?;
        self.check_series_takes(kind)?;
        if self.settings.rated {
            ratings::check_player(&player)?;
        }
        let rounds_begun = self.rounds.len() as u32;
        let existing = self.entrant(player.id);
        if self.has_missed_draw(existing) {
            return Err(Code::Forbidden
                .because("a knockout takes no entries once its bracket is drawn")
                .with_cause("bracket_drawn"));
        }
        if let Some(index) = existing {
            let entrant = &mut self.entrants[index];
            if entrant.withdrawn {
                entrant.withdrawn = false;
                entrant.arena.is_paused = false;
                entrant.present_after = rounds_begun;
            }
            return Ok(());
        }
        self.settings.check_entrant_count(self.entrants.len() + 1)?;
        self.entrants.push(Entrant {
            player,
            kind,
            lot,
            entered_after: rounds_begun,
            present_after: rounds_begun,
            withdrawn: false,
            signed_in: false,
            rating: None,
            arena: ArenaEntry::default(),
        });
        Ok(())
    }

    /// Before the start the entry is removed, except a pupil's, whose card must still work if they come late. After
    /// the start the entrant is only marked: their results stay, and a game in progress goes on.
    pub fn withdraw(&mut self, player: Uuid) -> Result<(), Problem> {
        self.require_unfinished()?;
        let Some(index) = self.entrant(player) else { return Ok(()) };
        if self.status == TournamentStatus::Open && self.entrants[index].kind != EntrantKind::Pupil {
            self.entrants.remove(index);
        } else {
            self.entrants[index].withdrawn = true;
            self.entrants[index].arena.is_paused = false;
        }
        Ok(())
    }

    /// Withdraws a player, who also forfeits any game in progress, and so is free to play elsewhere.
    pub fn withdraw_at_once(&mut self, player: Uuid) -> Result<(), Problem> {
        let index = self.entrant(player);
        for (seats, leg) in self.rounds.iter_mut().flatten().flat_map(|pairing| pairing.games_mut()) {
            let seat = Seat::BOTH.into_iter().find(|&seat| Some(seats[seat]) == index);
            if let (Some(seat), None) = (seat, leg.result()) {
                leg.set_ruling(Some(Outcome::win(seat.other(), Reason::Forfeit)));
            }
        }
        self.withdraw(player)
    }

    /// Withdraws a player who may not play, or gives their place to their heir. If the organiser is deleted, a
    /// tournament that hasn't begun is cancelled. Without its organiser, a running one starts its rounds automatically.
    pub fn go_on_without(&mut self, player: Uuid, absence: &Absence) -> Result<(), Problem> {
        if let Absence::Merged(heir) = absence {
            if self.organiser.id == player {
                self.organiser = heir.clone();
            }
            if let (Some(index), None) = (self.entrant(player), self.entrant(heir.id)) {
                self.entrants[index].player = heir.clone();
            }
        }
        let is_organiser = player == self.organiser.id && self.co_organisers.is_empty();
        match (self.status, absence) {
            (TournamentStatus::Finished, _) => return Ok(()),
            (TournamentStatus::Open, Absence::Deleted) if is_organiser => {
                self.drop_later_boards();
                self.stop();
            }
            _ => self.withdraw(player)?,
        }
        self.settings.manual_rounds &= !(is_organiser && self.status == TournamentStatus::Running);
        Ok(())
    }

    /// Begins the first round, or the next if the last is over. While a round is played it does nothing.
    pub fn start(&mut self, round: Option<u32>) -> Result<(), Problem> {
        let rounds_begun = self.rounds.len() as u32;
        if round.is_some_and(|round| round <= rounds_begun) {
            return Ok(());
        }
        self.require_more_games()?;
        match round {
            _ if self.settings.format == Format::Arena && self.status == TournamentStatus::Running => return Ok(()),
            Some(round) if round > rounds_begun + 1 => {
                return refuse(format!("round {} comes before {round}", rounds_begun + 1));
            }
            Some(_) if !self.is_round_over() => return refuse(format!("round {rounds_begun} is still being played")),
            None if !self.is_round_over() => return Ok(()),
            _ => {}
        }
        match (self.status, self.present().len()) {
            (TournamentStatus::Open, present @ ..2) => {
                return refuse(format!("a tournament needs two entrants, and this has {present}"));
            }
            (TournamentStatus::Open, _) => self.begin(),
            _ => self.begin_round(),
        }
        Ok(())
    }

    /// Ends it early, with the standings as they are. Games in progress are aborted.
    pub fn stop(&mut self) {
        let legs = self.rounds.iter_mut().flatten().flat_map(|pairing| &mut pairing.legs);
        for leg in legs.filter(|leg| leg.result().is_none()) {
            leg.ruling = Some(Outcome::no_winner(Reason::Aborted));
            leg.is_called_off = true;
        }
        self.finish();
    }

    /// Ends it early, once the games in progress are over. No other game begins.
    pub fn stop_after_games(&mut self) {
        match self.status {
            TournamentStatus::Running => self.is_ending = true,
            _ => self.stop(),
        }
    }

    /// Sets a game's result. Rounds that were paired on the old one stay as they are.
    pub fn rule(&mut self, room: Uuid, ruling: Ruling) -> Result<(), Problem> {
        let outcome = match ruling {
            Ruling { winner: Some(_), aborted: true } => return refuse("an aborted game has no winner"),
            Ruling { aborted: true, .. } => Outcome::no_winner(Reason::Aborted),
            Ruling { winner, .. } => Outcome { winner, reason: Reason::Adjudication },
        };
        let latest_round = self.rounds.len();
        let is_running = self.status == TournamentStatus::Running;
        let found = self.rounds.iter_mut().zip(1..).find_map(|(pairings, round)| {
            pairings.iter_mut().find_map(|pairing| {
                let leg = pairing.legs.iter().position(|leg| leg.room == Some(room))?;
                Some((round, pairing, leg))
            })
        });
        let (round, pairing, leg) = found.ok_or_else(|| Code::NotFound.because("this tournament has no such game"))?;

        let carried_before = pairing.carried_on(&self.settings);
        let leg = &mut pairing.legs[leg];
        let same_score = |played: Outcome| played.half_points(Seat::First) == outcome.half_points(Seat::First);
        leg.set_ruling((!leg.played.is_some_and(same_score)).then_some(outcome));
        match (carried_before, pairing.carried_on(&self.settings)) {
            (before, after) if round < latest_round && before != after => {
                refuse(format!("that would change who went through from round {round}, and the next has begun"))
            }
            (Some(_), None) if !is_running => refuse("that would leave the tie level, and the tournament has finished"),
            _ => Ok(()),
        }
    }
}
