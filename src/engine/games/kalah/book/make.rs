//! Chooses a book's positions, and solves their moves.

use std::{cmp::Reverse, collections::HashMap};

use super::entry::{Entry, play};
use crate::{
    engine::{
        games::kalah::{
            bot_games::bot_game,
            job::{Job, standard_game},
            solver::margin_for,
        },
        search::{self, Node},
    },
    rules::{Move, games::kalah::Kalah},
};

/// Every position that so many whole turns can pass through or lead to is in the book.
const WHOLE_TURNS: u32 = 2;
/// The others are those that come most often in the first `MOVES` of so many games.
const GAMES: u64 = 5_000;
const MOVES: usize = 10;

/// The book's entries in their order, but for the first `skip`. Each is solved when it is asked for.
pub(crate) fn entries(job: &Job, skip: usize) -> impl Iterator<Item = Entry> {
    let start = standard_game(job.needs_opposite);
    let mut solver = job.solver();
    let limit = job.limit();
    positions(start).into_iter().skip(skip).map(move |moves| {
        let game = play(start, &moves);
        let seat = game.mover.expect("a position has moves");
        let mut solve = |child: &Kalah| margin_for(seat, child, || solver.solve(child, limit));
        let children = search::children(&game, seat);
        let margins = children.iter().map(|child| solve(child).exact().expect("there is no limit")).collect();
        Entry { moves, margins }
    })
}

/// How a position is reached.
struct Reached {
    /// The first way that was found.
    moves: Vec<Move>,
    is_in_first_turns: bool,
    visits: u32,
}

/// The moves that lead to each position: those of the first turns, then the rest, each with the most visited first.
fn positions(start: Kalah) -> Vec<Vec<Move>> {
    let mut found = HashMap::new();
    add_turns(&mut found, start, &[], WHOLE_TURNS);
    for seed in 0..GAMES {
        let mut moves = Vec::new();
        for (game, mv) in bot_game(start, seed).take(MOVES) {
            let first_visit = || Reached { moves: moves.clone(), is_in_first_turns: false, visits: 0 };
            found.entry(game).or_insert_with(first_visit).visits += 1;
            moves.push(mv);
        }
    }
    let mut found: Vec<Reached> = found.into_values().collect();
    found.sort_by_cached_key(|it| (!it.is_in_first_turns, Reverse(it.visits), it.moves.len(), it.moves.clone()));
    found.into_iter().map(|reached| reached.moves).collect()
}

fn add_turns(found: &mut HashMap<Kalah, Reached>, game: Kalah, moves: &[Move], turns: u32) {
    let Some(seat) = game.mover else { return };
    found.entry(game).or_insert_with(|| Reached { moves: moves.to_vec(), is_in_first_turns: true, visits: 0 });
    if turns == 0 {
        return;
    }
    for mv in game.moves(seat) {
        let child = game.after(seat, mv);
        add_turns(found, child, &[moves, &[mv]].concat(), turns - u32::from(child.mover != Some(seat)));
    }
}
