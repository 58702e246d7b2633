use crate::domain::tournament::{Pairing, TournamentState};

/// What the earlier rounds mean for the next, by entrant.
pub(super) struct Past {
    pub half_points: Vec<u32>,
    pub byes: Vec<u32>,
    /// Games in seat 0, less games in seat 1.
    pub seat_balance: Vec<i32>,
    began_last_pairing: Vec<bool>,
    opponents: Vec<Vec<usize>>,
}

impl Past {
    pub fn of(tournament: &TournamentState) -> Past {
        let count = tournament.entrants.len();
        let mut past = Past {
            half_points: vec![0; count],
            byes: vec![0; count],
            seat_balance: vec![0; count],
            began_last_pairing: vec![false; count],
            opponents: vec![Vec::new(); count],
        };
        for pairing in tournament.pairings() {
            let (first, scored) = (pairing.first, pairing.half_points(&tournament.settings));
            past.half_points[first] += scored[0];
            let Some(second) = pairing.second else {
                past.byes[first] += 1;
                continue;
            };
            past.half_points[second] += scored[1];
            past.opponents[first].push(second);
            past.opponents[second].push(first);
            past.began_last_pairing[first] = true;
            past.began_last_pairing[second] = false;
            for (seats, _) in pairing.games().filter(|(_, leg)| leg.room.is_some()) {
                past.seat_balance[seats[0]] += 1;
                past.seat_balance[seats[1]] -= 1;
            }
        }
        past
    }

    pub fn has_been_paired(&self, index: usize) -> bool {
        self.byes[index] > 0 || !self.opponents[index].is_empty()
    }

    pub fn meetings(&self, a: usize, b: usize) -> usize {
        self.opponents[a].iter().filter(|&&opponent| opponent == b).count()
    }

    /// Seat 0 goes to whoever has had it less, then to whoever didn't have it last, then by lot.
    pub fn seated(&self, tournament: &TournamentState, a: usize, b: usize) -> Pairing {
        let claim = |index: usize| (self.seat_balance[index], self.began_last_pairing[index], lot(tournament, index));
        if claim(a) <= claim(b) { Pairing::of(a, Some(b)) } else { Pairing::of(b, Some(a)) }
    }
}

/// The entrant's lot for the next round: other bits of it each time, so that luck doesn't last.
pub(super) fn lot(tournament: &TournamentState, index: usize) -> i64 {
    tournament.entrants[index].lot.rotate_left(11 * (tournament.rounds.len() as u32 + 1))
}
