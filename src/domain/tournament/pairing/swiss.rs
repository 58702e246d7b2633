//! A round is the cheapest way to pair everyone. Each cost below outweighs all that follow it.

use std::cmp::Reverse;

use super::{
    cheapest_matching,
    history::{Past, lot},
};
use crate::domain::tournament::{Pairing, TournamentState};

const REPEAT: i128 = 1 << 96;
const SECOND_BYE: i128 = 1 << 80;
/// Both are two or more games out of balance the same way, so one of them would get worse.
const LOPSIDED_SEATS: i128 = 1 << 56;
/// For each half point of the entrant who gets the bye.
const BYE_SCORE: i128 = 1 << 44;
/// For the square of the difference in half points.
const SCORE_GAP: i128 = 1 << 12;
/// Both are due the same seat.
const SAME_SEAT_DUE: i128 = 1;

/// How many places down the standings an opponent is first looked for. It keeps a large field quick.
const NEAR: usize = 32;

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
    let past = Past::of(tournament);
    let mut ranked = tournament.present();
    ranked.sort_by_key(|&index| (Reverse(past.half_points[index]), lot(tournament, index)));
    // In an odd field, the place after the last is the bye.
    let places = ranked.len().next_multiple_of(2);
    let cost = |high: usize, low: usize| match ranked.get(low) {
        Some(&low) => meeting_cost(&past, ranked[high], low),
        None => bye_cost(&past, ranked[high]),
    };

    let mut reach = NEAR;
    let pairs = loop {
        let near = (0..places).flat_map(|high| (high + 1..places.min(high + 1 + reach)).map(move |low| (high, low)));
        let pairs = cheapest_matching(near.map(|(high, low)| (high, low, cost(high, low))));
        if reach >= places || pairs.iter().all(|&(high, low)| cost(high, low) < SECOND_BYE) {
            break pairs;
        }
        reach *= 4;
    };
    let pairing = |(high, low): (usize, usize)| match ranked.get(low) {
        Some(&low) => past.seated(tournament, ranked[high], low),
        None => Pairing::of(ranked[high], None),
    };
    let mut round: Vec<Pairing> = pairs.into_iter().map(pairing).collect();
    round.sort_by_key(|pairing| pairing.second.is_none());
    round
}

fn meeting_cost(past: &Past, a: usize, b: usize) -> i128 {
    let gap = i128::from(past.half_points[a].abs_diff(past.half_points[b]));
    let seats = match (past.seat_balance[a], past.seat_balance[b]) {
        (2.., 2..) | (..=-2, ..=-2) => LOPSIDED_SEATS,
        (1.., 1..) | (..=-1, ..=-1) => SAME_SEAT_DUE,
        _ => 0,
    };
    past.meetings(a, b) as i128 * REPEAT + gap * gap * SCORE_GAP + seats
}

fn bye_cost(past: &Past, index: usize) -> i128 {
    i128::from(past.byes[index]) * SECOND_BYE + i128::from(past.half_points[index]) * BYE_SCORE
}
