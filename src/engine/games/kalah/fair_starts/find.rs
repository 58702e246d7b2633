//! The search for fair starts. Estimates choose which boards to try, and the solver proves the draws among them.

use std::collections::BTreeSet;

use super::list::Rows;
use crate::{
    engine::{
        games::kalah::job::{Job, standard_game, standard_setup},
        search::{self, Budget, UNIT},
    },
    rules::{Rules, Seat, Setup, games::kalah::Kalah},
};

const MOST_MOVED_SEEDS: usize = 2;
/// A board is passed over if a search of so many nodes finds it further from even than `WIDEST_LEAD`.
const GLANCE_NODES: u64 = 20_000;
const WIDEST_LEAD: i32 = 5 * UNIT;
/// The others are tried in the order that a search of so many nodes gives them, the most even first.
const RANKING_NODES: u64 = 200_000;

/// The draws, in an order that depends only on the capture rule. Each is proved when it is asked for.
pub(crate) fn find(job: &Job) -> impl Iterator<Item = Setup> {
    let usual = standard_game(job.needs_opposite);
    let mut games: Vec<Kalah> = candidates().into_iter().map(|rows| with_rows(usual, rows)).collect();
    games.retain(|game| estimated_lead(game, GLANCE_NODES) <= WIDEST_LEAD);
    games.sort_by_cached_key(|game| estimated_lead(game, RANKING_NODES));

    let mut solver = job.solver();
    let limit = job.limit();
    let mut reaches =
        move |game: &Kalah, margin: i32| solver.reach(game, Seat::First, margin, limit).at_least >= margin;
    let draws = games.into_iter().filter(move |game| !reaches(game, 1) && reaches(game, 0));
    draws.map(|game| standard_setup(job.needs_opposite).with_start(&game.position(), Seat::First))
}

/// Every board that is made from the usual one by moving a seed or two from pit to pit.
fn candidates() -> BTreeSet<Rows> {
    let usual = [[4; 6]; 2];
    let mut boards = BTreeSet::from([usual]);
    for _ in 0..MOST_MOVED_SEEDS {
        boards = boards.into_iter().flat_map(with_a_seed_moved).collect();
    }
    boards.remove(&usual);
    boards
}

/// The board itself is among them, since a seed may go back to its pit.
fn with_a_seed_moved(rows: Rows) -> impl Iterator<Item = Rows> {
    (0..12).flat_map(|from| (0..12).map(move |to| (from, to))).map(move |(from, to): (usize, usize)| {
        let mut moved = rows;
        moved.as_flattened_mut()[from] -= 1;
        moved.as_flattened_mut()[to] += 1;
        moved
    })
}

fn with_rows(mut game: Kalah, rows: Rows) -> Kalah {
    for seat in Seat::BOTH {
        game.board.row_mut(seat).copy_from_slice(&rows[seat]);
    }
    game
}

/// That of whichever seat is ahead.
fn estimated_lead(game: &Kalah, nodes: u64) -> i32 {
    search::estimate(&[*game], Seat::First, Budget::nodes(nodes))[0].score.abs()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::fair_starts::boards;

    #[test]
    fn each_capture_has_a_hundred_different_boards_within_two_seeds_of_the_usual() {
        let candidates = candidates();
        assert_eq!(candidates.len(), 4_554);
        for needs_opposite in [false, true] {
            let held = BTreeSet::from_iter(boards(needs_opposite).iter().copied());
            assert!(held.len() >= 100 && held.len() == boards(needs_opposite).len());
            assert!(held.is_subset(&candidates));
        }
    }
}
