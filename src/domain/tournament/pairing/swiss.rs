//! Pairs a Swiss round, as a minimum-cost matching of the entrants.

use std::cmp::Reverse;

use super::{history::PairingHistory, matching::cheapest_matching, seeding::lot};
use crate::domain::tournament::{Pairing, TournamentState};

// The costs. Each outweighs all those below it.

/// For each time that the two have met.
const REPEAT: i128 = 1 << 96;
/// For each bye that the entrant has had.
const SECOND_BYE: i128 = 1 << 80;
/// Both are two or more games out of balance the same way, so one of them would get worse.
const LOPSIDED_SEATS: i128 = 1 << 56;
/// For each half point of the entrant who gets the bye.
const BYE_SCORE: i128 = 1 << 44;
/// For the square of the difference in half points.
const SCORE_GAP: i128 = 1 << 12;
/// Both are due the same seat.
const SAME_SEAT_DUE: i128 = 1;

/// How many places down the standings an opponent is first looked for. This bounds the work for a large field.
const FIRST_WINDOW: usize = 32;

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
    let history = PairingHistory::of(tournament);
    let mut ranked = tournament.present();
    ranked.sort_by_key(|&index| (Reverse(history.half_points[index]), lot(tournament, index)));
    // In an odd field, the place after the last is the bye.
    let places = ranked.len().next_multiple_of(2);
    let cost = |high: usize, low: usize| match ranked.get(low) {
        Some(&low) => meeting_cost(&history, ranked[high], low),
        None => bye_cost(&history, ranked[high]),
    };

    // Look further only if the nearby opponents force a repeat or a second bye.
    let mut window = FIRST_WINDOW;
    let pairs = loop {
        let candidates =
            (0..places).flat_map(|high| (high + 1..places.min(high + 1 + window)).map(move |low| (high, low)));
        let pairs = cheapest_matching(candidates.map(|(high, low)| (high, low, cost(high, low))));
        if window >= places || pairs.iter().all(|&(high, low)| cost(high, low) < SECOND_BYE) {
            break pairs;
        }
        window *= 4;
    };
    let pairing = |(high, low): (usize, usize)| match ranked.get(low) {
        Some(&low) => history.assign_seats(tournament, ranked[high], low),
        None => Pairing::of(ranked[high], None),
    };
    let mut round: Vec<Pairing> = pairs.into_iter().map(pairing).collect();
    round.sort_by_key(|pairing| pairing.second.is_none());
    round
}

fn meeting_cost(history: &PairingHistory, a: usize, b: usize) -> i128 {
    let gap = i128::from(history.half_points[a].abs_diff(history.half_points[b]));
    let seats = match (history.seat_balance[a], history.seat_balance[b]) {
        (2.., 2..) | (..=-2, ..=-2) => LOPSIDED_SEATS,
        (1.., 1..) | (..=-1, ..=-1) => SAME_SEAT_DUE,
        _ => 0,
    };
    history.meetings(a, b) as i128 * REPEAT + gap * gap * SCORE_GAP + seats
}

fn bye_cost(history: &PairingHistory, index: usize) -> i128 {
    i128::from(history.byes[index]) * SECOND_BYE + i128::from(history.half_points[index]) * BYE_SCORE
}
