//! Kalah has a solver that searches to the end of the game, with tables of endgames and an opening book.

mod analysis;
mod board;
pub(crate) mod book;
mod bot;
mod bot_games;
pub(crate) mod exactness;
pub(crate) mod fair_starts;
mod index;
pub(crate) mod job;
mod node;
mod proofs;
mod shape;
mod solver;
mod tables;
#[cfg(test)]
mod tests;

use self::{
    shape::Shape,
    solver::{Limit, Solver},
};
use super::mancala;
use crate::{
    engine::{
        Rng, TableError, Tables, Valuation,
        game_engine::{GameEngine, PuzzleFn, SolveFn},
        level::{LevelSettings, Style},
        search::{Budget, Node},
        solution::{Solution, SolveOptions},
        tables::TableSpec,
    },
    rules::{Move, Seat, games::kalah::Kalah},
};

/// The size of a bot's or an analyst's transposition table.
const MEMORY: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct KalahEngine {
    /// Made on first use, since it is large.
    solver: Option<Solver>,
}

impl KalahEngine {
    fn solver(&mut self, tables: &Tables) -> &mut Solver {
        self.solver.get_or_insert_with(|| Solver::new(tables, MEMORY).consulting(book::margin))
    }

    /// It has no book, so that it can check one.
    fn solve(&mut self, game: &Kalah, tables: &mut Tables, options: &SolveOptions) -> Result<Solution, TableError> {
        tables.check(Shape::of(game).table_id())?;
        let solver = self.solver.get_or_insert_with(|| Solver::new(tables, options.memory).computing_endgames());
        let result =
            solver.solve(game, Limit { nodes: None, deadline: options.deadline, helpers: options.threads - 1 });
        let proved = result.margin;
        let margin = proved.exact();
        Ok(Solution {
            seat: game.mover,
            outcome: proved.verdict(),
            margin,
            bounds: margin.is_none().then_some([proved.at_least, proved.at_most]),
            to_capture: None,
            best: margin.and(result.best).into_iter().collect(),
            exact: margin.is_some(),
            nodes: Some(proved.nodes),
            ..Solution::default()
        })
    }
}

impl GameEngine for KalahEngine {
    type Game = Kalah;

    const LEVELS: [LevelSettings; 8] = [
        LevelSettings { depth: 1, nodes: 100, noise: 8.0 },
        LevelSettings { depth: 1, nodes: 100, noise: 1.8 },
        LevelSettings { depth: 3, nodes: 200, noise: 1.0 },
        LevelSettings { depth: 5, nodes: 500, noise: 1.2 },
        LevelSettings { depth: 7, nodes: 1_500, noise: 1.0 },
        LevelSettings { depth: 9, nodes: 4_000, noise: 0.7 },
        LevelSettings { depth: 14, nodes: 15_000, noise: 0.7 },
        LevelSettings { depth: 120, nodes: 50_000, noise: 0.05 },
    ];

    const SOLVER: Option<SolveFn<KalahEngine>> = Some(KalahEngine::solve);

    const PUZZLES: Option<PuzzleFn> = Some(mancala::puzzle::<KalahEngine>);

    fn node(game: &Kalah) -> impl Node {
        *game
    }

    fn value_moves(&mut self, game: &Kalah, seat: Seat, tables: &Tables, budget: Budget) -> Vec<Valuation> {
        analysis::value_moves(self.solver(tables), game, seat, budget)
    }

    fn perfect_move(&mut self, game: &Kalah, tables: &Tables, style: Style, rng: &mut Rng) -> Option<Move> {
        Some(bot::choose(self.solver(tables), game, tables, style, rng))
    }

    fn book_move(game: &Kalah, style: Style, rng: &mut Rng) -> Option<Move> {
        bot::choose_before_swap(game, style, rng)
    }

    fn tables_for(game: &Kalah) -> Vec<Box<dyn TableSpec>> {
        Shape::STANDARD
            .into_iter()
            .filter(|shape| *shape == Shape::of(game))
            .map(|shape| Box::new(shape) as _)
            .collect()
    }

    fn tables() -> Vec<Box<dyn TableSpec>> {
        Shape::STANDARD.into_iter().map(|shape| Box::new(shape) as _).collect()
    }
}
