//! A tournament in the shapes of the wire.

use super::{
    TournamentState, pairing,
    scoring::ScoredPairing,
    standings::{points, standings, tie_breaks},
};
use crate::{
    support::time::{Calendar, Millis},
    wire::{Format, SeriesPart, Tournament, TournamentGame, TournamentPairing, TournamentStatus, TournamentSummary},
};

impl TournamentState {
    /// It needs neither entrants nor rounds to be loaded.
    pub fn summary(&self, calendar: &Calendar) -> TournamentSummary {
        TournamentSummary {
            id: self.id,
            name: self.settings.name.clone(),
            organiser: self.organiser.clone(),
            format: self.settings.format,
            game: self.settings.setup.game,
            clock: self.settings.clock,
            status: self.status,
            created_at: calendar.timestamp(self.created_at),
            starts_at: self.settings.starts_at.map(|at| calendar.timestamp(at)),
            series: self.series.zip(self.settings.board_size()).map(|(id, size)| SeriesPart { id, size }),
        }
    }

    pub fn view(&self, now: Millis, calendar: &Calendar) -> Tournament {
        let settings = &self.settings;
        let player = |index: usize| &self.entrants[index].player;
        let mut pairings = Vec::new();
        let mut games = Vec::new();
        for ScoredPairing { round, board, pairing, half_points, winner, .. } in self.scored_pairings() {
            let [round, board] = [round, board].map(|index| index as u32 + 1);
            pairings.push(TournamentPairing {
                round,
                board,
                player_ids: [Some(pairing.first), pairing.second].map(|index| Some(player(index?).id)),
                points: half_points.map(points),
                finished: self.status == TournamentStatus::Finished || pairing.is_over(settings),
                winner_id: winner.map(|index| player(index).id),
            });
            games.extend(pairing.games().zip(0..).filter_map(|((seats, leg), index)| {
                let players = seats.map(|at| player(at).clone());
                let decider = index == settings.games_per_pairing;
                Some(TournamentGame { id: leg.room?, round, board, players, result: leg.result(), decider })
            }));
        }
        let rounds = match self.status == TournamentStatus::Finished || self.is_ending {
            true => self.rounds.len(),
            false => pairing::planned_rounds(self),
        };
        let is_running = self.status == TournamentStatus::Running;
        let has_rounds = settings.format != Format::Arena;
        let time_until = |at: Millis| (at - now).max(0) as u64;
        Tournament {
            summary: self.summary(calendar),
            version: self.version,
            rules: settings.setup.rules.clone(),
            start: settings.setup.start.clone(),
            games_per_pairing: settings.games_per_pairing,
            manual_rounds: settings.manual_rounds,
            break_s: settings.break_s,
            show_up_s: settings.show_up_s,
            public: settings.public,
            closed: settings.closed,
            chat: settings.chat,
            classes: self.classes.clone(),
            co_organisers: self.co_organisers.clone(),
            round: self.rounds.len() as u32,
            rounds: rounds as u32,
            rounds_asked: settings.rounds_asked(),
            minutes: settings.minutes,
            rated: settings.rated,
            fair_start: settings.fair_start,
            seeding: settings.seeding,
            later_boards: settings.later_boards.clone(),
            starts_in_ms: settings.starts_at.filter(|_| self.status == TournamentStatus::Open).map(time_until),
            ends_in_ms: self.ends_at.filter(|_| is_running).map(|at| if self.is_ending { 0 } else { time_until(at) }),
            ending: self.is_ending,
            between_rounds: is_running && has_rounds && self.is_round_over(),
            takes_entries: self.is_in_time_to_enter(None),
            next_round_in_ms: self.next_round_at.filter(|_| has_rounds).map(time_until),
            tie_breaks: tie_breaks(settings.format).to_vec(),
            standings: standings(self),
            pairings,
            games,
        }
    }
}
