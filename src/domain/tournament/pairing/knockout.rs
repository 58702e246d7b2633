//! Pairs a knockout round: a seeded bracket first, then the winners of neighbouring ties.

use super::{history::PairingHistory, seeding::starters};
use crate::domain::tournament::{Pairing, TournamentState};

pub(super) fn planned_rounds(tournament: &TournamentState) -> usize {
    starters(tournament).len().next_power_of_two().ilog2() as usize
}

pub(super) fn next_round(tournament: &TournamentState) -> Vec<Pairing> {
    let history = PairingHistory::of(tournament);
    let places: Vec<Option<usize>> = match tournament.rounds.last() {
        Some(round) => round.iter().map(|tie| tie.carried_on(&tournament.settings)).collect(),
        None => {
            let seeds = starters(tournament);
            bracket(seeds.len().next_power_of_two()).into_iter().map(|seed| seeds.get(seed).copied()).collect()
        }
    };
    let tie = |places: &[Option<usize>]| match *places {
        [Some(a), Some(b)] => Some(history.assign_seats(tournament, a, b)),
        [Some(alone), None] => Some(Pairing::of(alone, None)),
        _ => None,
    };
    places.chunks(2).filter_map(tie).collect()
}

/// The seed at each place of a full bracket. The last seeds, which are the byes, lie as far apart as they can.
fn bracket(size: usize) -> Vec<usize> {
    match size {
        ..=1 => vec![0],
        _ => bracket(size / 2).into_iter().flat_map(|seed| [seed, size - 1 - seed]).collect(),
    }
}
