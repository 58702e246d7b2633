//! What pairing needs from the earlier rounds: scores, byes, seats and opponents.

use super::seeding::lot;
use crate::domain::tournament::{Pairing, TournamentState, seats::SeatHistory};

/// Each list is indexed by entrant.
pub(super) struct PairingHistory {
    pub half_points: Vec<u32>,
    pub byes: Vec<usize>,
    pub seats: Vec<SeatHistory>,
    opponents: Vec<Vec<usize>>,
}

impl PairingHistory {
    pub fn of(tournament: &TournamentState) -> PairingHistory {
        let count = tournament.entrants.len();
        let mut history = PairingHistory {
            half_points: vec![0; count],
            byes: vec![0; count],
            seats: vec![SeatHistory::default(); count],
            opponents: vec![Vec::new(); count],
        };
        for scored in tournament.scored_pairings() {
            let first = scored.pairing.first;
            history.half_points[first] += scored.half_points[0];
            let Some(second) = scored.pairing.second else {
                history.byes[first] += 1;
                continue;
            };
            history.half_points[second] += scored.half_points[1];
            history.opponents[first].push(second);
            history.opponents[second].push(first);
            for (seats, _) in scored.pairing.games().filter(|(_, leg)| leg.room.is_some()) {
                history.seats[seats[0]].add(true);
                history.seats[seats[1]].add(false);
            }
        }
        history
    }

    pub fn has_been_paired(&self, index: usize) -> bool {
        self.byes[index] > 0 || !self.opponents[index].is_empty()
    }

    pub fn meetings(&self, a: usize, b: usize) -> usize {
        self.opponents[a].iter().filter(|&&opponent| opponent == b).count()
    }

    pub fn assign_seats(&self, tournament: &TournamentState, a: usize, b: usize) -> Pairing {
        assign_seats(tournament, [a, b].map(|index| (index, self.seats[index])))
    }
}

/// Seat 0 goes to whoever is more due it, and otherwise by lot.
pub(super) fn assign_seats(tournament: &TournamentState, mut opponents: [(usize, SeatHistory); 2]) -> Pairing {
    opponents.sort_by_key(|&(index, seats)| (seats.key(), lot(tournament, index)));
    Pairing::of(opponents[0].0, Some(opponents[1].0))
}
