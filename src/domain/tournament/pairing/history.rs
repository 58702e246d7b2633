//! What pairing needs from the earlier rounds: scores, byes, seats and opponents.

use super::seeding::lot;
use crate::domain::tournament::{Pairing, TournamentState};

/// Each list is indexed by entrant.
pub(super) struct PairingHistory {
    pub half_points: Vec<u32>,
    pub byes: Vec<u32>,
    /// Games in seat 0, minus games in seat 1.
    pub seat_balance: Vec<i32>,
    was_first_last_time: Vec<bool>,
    opponents: Vec<Vec<usize>>,
}

impl PairingHistory {
    pub fn of(tournament: &TournamentState) -> PairingHistory {
        let count = tournament.entrants.len();
        let mut history = PairingHistory {
            half_points: vec![0; count],
            byes: vec![0; count],
            seat_balance: vec![0; count],
            was_first_last_time: vec![false; count],
            opponents: vec![Vec::new(); count],
        };
        for pairing in tournament.pairings() {
            let first = pairing.first;
            let scored = pairing.half_points(&tournament.settings);
            history.half_points[first] += scored[0];
            let Some(second) = pairing.second else {
                history.byes[first] += 1;
                continue;
            };
            history.half_points[second] += scored[1];
            history.opponents[first].push(second);
            history.opponents[second].push(first);
            history.was_first_last_time[first] = true;
            history.was_first_last_time[second] = false;
            for (seats, _) in pairing.games().filter(|(_, leg)| leg.room.is_some()) {
                history.seat_balance[seats[0]] += 1;
                history.seat_balance[seats[1]] -= 1;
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

    /// Seat 0 goes to whoever has had it less, then to whoever didn't have it last, then by lot.
    pub fn assign_seats(&self, tournament: &TournamentState, a: usize, b: usize) -> Pairing {
        let priority =
            |index: usize| (self.seat_balance[index], self.was_first_last_time[index], lot(tournament, index));
        if priority(a) <= priority(b) { Pairing::of(a, Some(b)) } else { Pairing::of(b, Some(a)) }
    }
}
