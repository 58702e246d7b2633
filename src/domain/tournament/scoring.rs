//! What each pairing counts for. Only what was decided does: games, rulings, forfeits, and the bye of a round that
//! was played. The standings, the views and the pairing all read their scores here.

use super::{Pairing, TournamentState};
use crate::wire::Format;

pub(super) struct ScoredPairing<'a> {
    /// From 0.
    pub round: usize,
    /// From 0.
    pub board: usize,
    pub pairing: &'a Pairing,
    /// Whether anything in it counts.
    pub is_decided: bool,
    /// For `first` and `second`.
    pub half_points: [u32; 2],
    /// Who went through from a knockout tie.
    pub winner: Option<usize>,
}

impl TournamentState {
    /// Every pairing, by round and board.
    pub(super) fn scored_pairings(&self) -> impl Iterator<Item = ScoredPairing<'_>> {
        self.rounds.iter().enumerate().flat_map(move |(round, pairings)| {
            let was_played = self.was_played(round);
            pairings.iter().enumerate().map(move |(board, pairing)| {
                let is_decided = if pairing.second.is_some() { pairing.has_decided_game() } else { was_played };
                let half_points = self.half_points(pairing, is_decided);
                let winner = self.tie_winner(round, pairing, is_decided);
                ScoredPairing { round, board, pairing, is_decided, half_points, winner }
            })
        })
    }

    /// Whether anyone has earned in this round what its bye gives: points, or in a knockout a place in the next round.
    fn was_played(&self, round: usize) -> bool {
        let mut meetings = self.rounds[round].iter().filter(|pairing| pairing.second.is_some());
        match self.settings.format {
            Format::Knockout => meetings.any(|tie| self.tie_winner(round, tie, true).is_some()),
            _ => meetings.any(Pairing::has_decided_game),
        }
    }

    fn half_points(&self, pairing: &Pairing, is_decided: bool) -> [u32; 2] {
        match self.settings.format {
            Format::Swiss if pairing.second.is_none() && is_decided => [2 * self.settings.games_per_pairing, 0],
            Format::Arena => pairing.half_points_in_games().map(|half_points| 2 * half_points),
            _ => pairing.half_points_in_games(),
        }
    }

    /// An aborted decider has no winner. Whoever is carried on from it has gone through only once they take part.
    fn tie_winner(&self, round: usize, tie: &Pairing, is_decided: bool) -> Option<usize> {
        let takes_part_next = |&entrant: &usize| {
            let next_ties = self.rounds.get(round + 1).into_iter().flatten();
            let mut games = next_ties.flat_map(Pairing::games);
            games.any(|(seats, leg)| {
                let has_won = leg.result().and_then(|result| result.winner).is_some_and(|seat| seats[seat] == entrant);
                has_won || (leg.room.is_some() && seats.contains(&entrant))
            })
        };
        let winner = tie.winner(&self.settings).filter(|_| is_decided);
        winner.or_else(|| tie.carried_on(&self.settings).filter(takes_part_next))
    }
}
