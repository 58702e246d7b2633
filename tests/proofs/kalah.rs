//! Proves a sample of Kalah's fair starts and opening book with the solver behind `melonpit solve`.
//!
//! That takes an optimised engine. This program holds its own copy of the rules and the engine, so that `.ci/run` can
//! optimise just those, and reuse the dependencies that the tests were built with.

// The library's own build lints these modules, with all of their uses in sight.
#[allow(dead_code, unused_imports, clippy::all)]
#[path = "../../src/engine/mod.rs"]
mod engine;
#[allow(dead_code, unused_imports, clippy::all)]
#[path = "../../src/rules/mod.rs"]
mod rules;

use std::{num::NonZero, ops::ControlFlow, thread::available_parallelism};

use engine::{Solver, Tables, catalog, fair_starts, kalah_job::standard_setup, tables::TableLimits};
use rules::{Game, Move, Seat};
use serde_json::json;

/// How many fair starts, and how many moves of the book, are proved for each capture unless an argument says.
const SAMPLE: usize = 2;

const BOOKS: [(bool, &str); 2] = [
    (false, include_str!("../../src/engine/games/kalah/data/book-always.txt")),
    (true, include_str!("../../src/engine/games/kalah/data/book-needs_opposite.txt")),
];

fn main() {
    let count = std::env::args().nth(1).map_or(SAMPLE, |count| count.parse().expect("the argument is a count"));
    let threads = available_parallelism().map_or(1, NonZero::get).try_into().unwrap_or(u8::MAX);
    for (needs_opposite, book) in BOOKS {
        let setup = standard_setup(needs_opposite);
        let start = Game::new(&setup).unwrap();
        let mut solver = Solver::new(&tables_for(&start)).with_threads(threads);
        println!("{}", json!(setup.rules));

        for rows in sample(fair_starts::boards(needs_opposite), count) {
            let position = serde_json::from_value(json!({"pits": rows, "stores": [0, 0]})).unwrap();
            let game = Game::new(&setup.clone().with_start(&position, Seat::First)).unwrap();
            assert_eq!(margin(&mut solver, &game, Seat::First), 0, "{rows:?}");
            println!("  {rows:?} is a draw");
        }

        let moves: Vec<_> = book.lines().flat_map(|line| moves_of(&start, line)).collect();
        for (name, game, seat, in_book) in sample(&moves, count) {
            assert_eq!(margin(&mut solver, game, *seat), *in_book, "{name}");
            println!("  {name} is worth {in_book}");
        }
    }
}

/// The middles of `count` equal parts.
fn sample<T>(all: &[T], count: usize) -> impl Iterator<Item = &T> {
    assert!(!all.is_empty());
    let count = count.min(all.len());
    (0..count).map(move |part| &all[(2 * part + 1) * all.len() / (2 * count)])
}

fn tables_for(game: &Game) -> Tables {
    let mut tables = Tables::none();
    for spec in catalog::tables_for(game) {
        let entries = spec.compute(TableLimits::DEFAULT, &tables, &|_| ControlFlow::Continue(())).unwrap();
        tables.insert_computed(spec.id(), entries);
    }
    tables
}

/// For each move of a book's line: a name, the game after it, the seat that played it, and its margin.
fn moves_of(start: &Game, line: &str) -> Vec<(String, Game, Seat, i32)> {
    let after = |mut game: Game, mv: Move| {
        game.play(mover(&game), mv).unwrap();
        game
    };
    let (pits, margins) = line.split_once(": ").unwrap();
    let played = pits.chars().filter_map(|pit| pit.to_digit(10)).map(|pit| Move::Sow(pit as u8));
    let game = played.fold(start.clone(), after);
    let seat = mover(&game);
    let moves = game.legal(seat).zip(margins.split(' '));
    moves
        .map(|(mv, margin)| (format!("{mv} after {pits}"), after(game.clone(), mv), seat, margin.parse().unwrap()))
        .collect()
}

fn mover(game: &Game) -> Seat {
    game.to_move().next().unwrap()
}

fn margin(solver: &mut Solver, game: &Game, seat: Seat) -> i32 {
    let margin = solver.solve(game, None).unwrap().margin.unwrap();
    if game.is_to_move(seat) { margin } else { -margin }
}
