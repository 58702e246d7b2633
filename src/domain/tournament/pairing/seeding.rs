//! The random order of the entrants, from the lot that each drew on entry.

use crate::domain::tournament::TournamentState;

/// The entrants who were present at the start, sorted by lot.
pub(super) fn starters(tournament: &TournamentState) -> Vec<usize> {
    let entrants = &tournament.entrants;
    let mut starters = match tournament.rounds.is_empty() {
        true => tournament.present(),
        false => (0..entrants.len()).filter(|&index| entrants[index].entered_after == 0).collect(),
    };
    starters.sort_by_key(|&index| entrants[index].lot);
    starters
}

/// The entrant's lot for the next round. It is rotated each round, so that the same entrants aren't always favoured.
pub(super) fn lot(tournament: &TournamentState, index: usize) -> i64 {
    tournament.entrants[index].lot.rotate_left(11 * (tournament.rounds.len() as u32 + 1))
}
