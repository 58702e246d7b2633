//! The order of the entrants: by rating if the tournament is seeded, and otherwise by the lot that each drew on entry.

use std::cmp::Reverse;

use crate::{domain::tournament::TournamentState, wire::Seeding};

/// The entrants who were present at the start, best seed first.
pub(super) fn starters(tournament: &TournamentState) -> Vec<usize> {
    let entrants = &tournament.entrants;
    let mut starters = match tournament.rounds.is_empty() {
        true => tournament.present(),
        false => (0..entrants.len()).filter(|&index| entrants[index].entered_after == 0).collect(),
    };
    starters.sort_by_key(|&index| (seed_key(tournament, index), entrants[index].lot));
    starters
}

/// Lowest for the best seed. The unrated come last, and without seeding all are equal.
pub(super) fn seed_key(tournament: &TournamentState, index: usize) -> Reverse<Option<i64>> {
    Reverse(tournament.entrants[index].rating.filter(|_| tournament.settings.seeding == Seeding::Rating))
}

/// The entrant's lot for the next round. It is rotated each round, so that the same entrants aren't always favoured.
pub(super) fn lot(tournament: &TournamentState, index: usize) -> i64 {
    tournament.entrants[index].lot.rotate_left(11 * (tournament.rounds.len() as u32 + 1))
}
