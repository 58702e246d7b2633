//! Pairs a Swiss round, as the cheapest matching of the entrants that leads to no dead end.

use std::cmp::Reverse;

use super::{
    history::PairingHistory,
    look_ahead::{Field, MOST_PLACES, Round},
    matching::{cheapest_matching, matchings_by_cost},
    seeding::{lot, seed_key},
};
use crate::{
    domain::tournament::{Pairing, TournamentState},
    wire::Seeding,
};

// The costs. Each outweighs all those below it.

/// For each time that the two have met.
const REPEAT: i128 = 1 << 96;
/// For each bye that the entrant has had.
const SECOND_BYE: i128 = 1 << 84;
/// One of the two would have a seat for the third time running.
const THIRD_SEAT: i128 = 1 << 72;
const SAME_SEAT_NEEDED: i128 = 1 << 62;
/// For each half point of the entrant who gets the bye.
const BYE_SCORE: i128 = 1 << 54;
/// For the square of the difference in half points.
const SCORE_GAP: i128 = 1 << 30;
const SAME_SEAT_DUE: i128 = 1 << 20;
/// With seeding, for each place between the two.
const SEED_DISTANCE: i128 = 1;

/// How many places down the standings an opponent is first looked for. This bounds the work for a large field.
const FIRST_WINDOW: usize = 32;
/// How many of the cheapest matchings the look-ahead tries, before it takes one of its own.
const MOST_CANDIDATES: usize = 12;

pub(super) fn planned_rounds(tournament: &TournamentState) -> usize {
    let count = tournament.present().len();
    if count < 2 && !tournament.rounds.is_empty() {
        return tournament.rounds.len();
    }
    let to_find_a_winner = count.next_power_of_two().ilog2() as usize;
    let all_play_all = count.next_multiple_of(2).saturating_sub(1);
    tournament.settings.rounds.map_or(to_find_a_winner.max(3).min(all_play_all), |rounds| rounds as usize)
}

pub(super) fn next_round(tournament: &TournamentState) -> Vec<Pairing> {
    let ranking = Ranking::of(tournament);
    let mut round = ranking.with_look_ahead().unwrap_or_else(|| ranking.seated(&ranking.cheapest_pairs()));
    round.sort_by_key(|&[first, second]| (second == ranking.entrants.len(), first.min(second)));
    let pairing = |[first, second]: [usize; 2]| Pairing::of(ranking.entrants[first], ranking.at(second));
    round.into_iter().map(pairing).collect()
}

/// The entrants who are to be paired, best first. In an odd field, the place after the last is the bye.
struct Ranking<'a> {
    tournament: &'a TournamentState,
    history: PairingHistory,
    entrants: Vec<usize>,
}

impl Ranking<'_> {
    fn of(tournament: &TournamentState) -> Ranking<'_> {
        let history = PairingHistory::of(tournament);
        let mut entrants = tournament.present();
        let score = |index: usize| history.half_points[index];
        entrants.sort_by_key(|&index| (Reverse(score(index)), seed_key(tournament, index), lot(tournament, index)));
        if tournament.settings.seeding == Seeding::Rating {
            let mut places_above = 0;
            for group in entrants.chunk_by_mut(|&a, &b| score(a) == score(b)) {
                // After an odd number of places, the group's best meets the one who is left over above.
                let floaters = places_above % 2;
                places_above += group.len();
                interleave_halves(&mut group[floaters..]);
            }
        }
        Ranking { tournament, history, entrants }
    }

    fn places(&self) -> usize {
        self.entrants.len().next_multiple_of(2)
    }

    fn at(&self, place: usize) -> Option<usize> {
        self.entrants.get(place).copied()
    }

    /// The pairs of places that are at most `window` apart, the higher first.
    fn pairs_within(&self, window: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let places = self.places();
        (0..places).flat_map(move |high| (high + 1..places.min(high + 1 + window)).map(move |low| (high, low)))
    }

    fn with_look_ahead(&self) -> Option<Round> {
        let places = Some(self.places()).filter(|&places| places <= MOST_PLACES)?;
        // Once everyone has met everyone, the same care goes into the second meetings.
        let fewest = self.pairs_within(places).map(|(high, low)| self.meetings(high, low)).min()?;
        let unmet_pairs = self.pairs_within(places).filter(|&(high, low)| self.meetings(high, low) == fewest);
        let mut unmet = vec![0; places];
        let mut edges = Vec::new();
        for (high, low) in unmet_pairs {
            unmet[high] |= 1 << low;
            unmet[low] |= 1 << high;
            edges.push((high, low, self.cost(high, low)));
        }
        // Two games for each pairing alternate the seats by themselves.
        let has_streaks = self.tournament.settings.games_per_pairing == 1;
        let streak = |&index: &usize| if has_streaks { self.history.seats[index].streak } else { 0 };
        let field = Field { unmet, streaks: self.entrants.iter().map(streak).collect() };
        let rounds_left = planned_rounds(self.tournament) - self.tournament.rounds.len();
        let candidates = matchings_by_cost(&edges, places / 2).take(MOST_CANDIDATES);
        field.choose(rounds_left, candidates.map(|pairs| self.seated(&pairs)))
    }

    /// Looks further down the standings only if the nearby opponents force what should be avoided.
    fn cheapest_pairs(&self) -> Vec<(usize, usize)> {
        let mut window = FIRST_WINDOW;
        loop {
            let pairs =
                cheapest_matching(self.pairs_within(window).map(|(high, low)| (high, low, self.cost(high, low))));
            // If a wider window doesn't mend the seats, withdrawals have left too many who are due the same one.
            let too_costly = if window == FIRST_WINDOW { THIRD_SEAT } else { SECOND_BYE };
            if window >= self.places() || pairs.iter().all(|&(high, low)| self.cost(high, low) < too_costly) {
                return pairs;
            }
            window *= 4;
        }
    }

    fn seated(&self, pairs: &[(usize, usize)]) -> Round {
        let by_seat = |&(high, low): &(usize, usize)| {
            let upper = self.entrants[high];
            let pairing = self.at(low).map(|lower| self.history.assign_seats(self.tournament, upper, lower));
            if pairing.is_some_and(|pairing| pairing.first != upper) { [low, high] } else { [high, low] }
        };
        pairs.iter().map(by_seat).collect()
    }

    /// How often the two places have met, or the higher has had the bye.
    fn meetings(&self, high: usize, low: usize) -> usize {
        let upper = self.entrants[high];
        self.at(low).map_or(self.history.byes[upper], |lower| self.history.meetings(upper, lower))
    }

    fn cost(&self, high: usize, low: usize) -> i128 {
        let PairingHistory { half_points, seats, .. } = &self.history;
        let meetings = self.meetings(high, low) as i128;
        let is_seeded = self.tournament.settings.seeding == Seeding::Rating;
        let distance = if is_seeded { (low - high) as i128 * SEED_DISTANCE } else { 0 };
        let a = self.entrants[high];
        let Some(b) = self.at(low) else {
            return meetings * SECOND_BYE + i128::from(half_points[a]) * BYE_SCORE + distance;
        };
        meetings * REPEAT
            + i128::from(seats[a].forces_third(seats[b])) * THIRD_SEAT
            + i128::from(seats[a].needs_same_seat(seats[b])) * SAME_SEAT_NEEDED
            + i128::from(half_points[a].abs_diff(half_points[b])).pow(2) * SCORE_GAP
            + i128::from(seats[a].is_due_same_seat(seats[b])) * SAME_SEAT_DUE
            + distance
    }
}

/// Puts each of the upper half next to its match in the lower half: 1, 4, 2, 5, 3, 6. An odd one stays last.
fn interleave_halves(seeds: &mut [usize]) {
    let (upper, lower) = seeds.split_at(seeds.len() / 2);
    let interleaved: Vec<usize> = upper.iter().zip(lower).flat_map(|(&a, &b)| [a, b]).collect();
    seeds[..interleaved.len()].copy_from_slice(&interleaved);
}
