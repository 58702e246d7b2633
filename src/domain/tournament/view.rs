//! A tournament in the shapes of the wire.

use super::{
    TournamentState, pairing,
    standings::{points, standings, tie_breaks},
};
use crate::{
    support::time::{Calendar, Millis},
    wire::{Tournament, TournamentGame, TournamentPairing, TournamentStatus, TournamentSummary},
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
        }
    }

    pub fn view(&self, now: Millis, calendar: &Calendar) -> Tournament {
        let settings = &self.settings;
        let player = |index: usize| &self.entrants[index].player;
        let mut pairings = Vec::new();
        let mut games = Vec::new();
        for (boards, round) in self.rounds.iter().zip(1..) {
            for (pairing, board) in boards.iter().zip(1..) {
                pairings.push(TournamentPairing {
                    round,
                    board,
                    player_ids: [Some(pairing.first), pairing.second].map(|index| Some(player(index?).id)),
                    points: pairing.half_points(settings).map(points),
                    finished: pairing.is_over(settings),
                    winner_id: pairing.winner(settings).map(|index| player(index).id),
                });
                games.extend(pairing.games().zip(0..).filter_map(|((seats, leg), index)| {
                    let players = seats.map(|at| player(at).clone());
                    let decider = index == settings.games_per_pairing;
                    Some(TournamentGame { id: leg.room?, round, board, players, result: leg.result(), decider })
                }));
            }
        }
        let rounds = match self.status {
            TournamentStatus::Finished => self.rounds.len(),
            _ => pairing::planned_rounds(self),
        };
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
            round: self.rounds.len() as u32,
            rounds: rounds as u32,
            between_rounds: self.status == TournamentStatus::Running && self.is_round_over(),
            takes_entries: self.is_in_time_to_enter(None),
            next_round_in_ms: self.next_round_at.map(|at| (at - now).max(0) as u64),
            tie_breaks: tie_breaks(settings.format).to_vec(),
            standings: standings(self),
            pairings,
            games,
        }
    }
}
