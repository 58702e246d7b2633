//! Sungka has a solver for its last round, and no tables. In earlier rounds the search does everything.

mod analysis;
mod book;
mod bot;
mod node;
mod solution;
mod solver;
#[cfg(test)]
mod tests;

use self::{
    node::SungkaNode,
    solver::{Solver, is_last_round},
};
use super::mancala;
use crate::{
    engine::{
        Rng, TableError, Tables, Valuation,
        game_engine::{GameEngine, PuzzleFn, SolveFn},
        level::{LevelSettings, Style},
        search::{Budget, Node, Turn},
        solution::{Solution, SolveOptions},
    },
    rules::{Move, Seat, games::sungka::Sungka},
};

/// The size of a bot's or an analyst's transposition table.
const MEMORY: usize = 32 << 20;

#[derive(Default)]
pub(crate) struct SungkaEngine {
    /// Made on first use, since it is large.
    solver: Option<Solver>,
}

impl SungkaEngine {
    /// None before the last round.
    fn solver(&mut self, game: &Sungka) -> Option<&mut Solver> {
        is_last_round(game).then(|| self.solver.get_or_insert_with(|| Solver::new(MEMORY).knowing(&book::BOOK)))
    }

    /// It has no book, so that it can make one.
    fn solve(&mut self, game: &Sungka, _: &mut Tables, options: &SolveOptions) -> Result<Solution, TableError> {
        Ok(solution::solve(self.solver.get_or_insert_with(|| Solver::new(options.memory)), game, options))
    }
}

impl GameEngine for SungkaEngine {
    type Game = Sungka;

    const LEVELS: [LevelSettings; 8] = [
        LevelSettings { depth: 1, nodes: 100, noise: 100.0 },
        LevelSettings { depth: 1, nodes: 100, noise: 32.0 },
        LevelSettings { depth: 1, nodes: 100, noise: 14.0 },
        LevelSettings { depth: 1, nodes: 100, noise: 4.0 },
        LevelSettings { depth: 2, nodes: 200, noise: 4.0 },
        LevelSettings { depth: 5, nodes: 1_500, noise: 2.0 },
        LevelSettings { depth: 7, nodes: 5_000, noise: 1.5 },
        LevelSettings { depth: 120, nodes: 500_000, noise: 0.1 },
    ];

    const SOLVER: Option<SolveFn<SungkaEngine>> = Some(SungkaEngine::solve);

    const PUZZLES: Option<PuzzleFn> = Some(mancala::puzzle::<SungkaEngine>);

    fn node(game: &Sungka) -> impl Node {
        SungkaNode::of(game)
    }

    fn value_moves(&mut self, game: &Sungka, seat: Seat, _: &Tables, budget: Budget) -> Vec<Valuation> {
        match self.solver(game) {
            Some(solver) => analysis::value_moves(solver, game, seat, budget),
            None => mancala::value_moves_by_search(&SungkaNode::of(game), seat, budget),
        }
    }

    fn value_race(&mut self, game: &Sungka, budget: Budget) -> Option<[Vec<Valuation>; 2]> {
        analysis::value_race(self.solver(game)?, game, budget)
    }

    fn perfect_move(&mut self, game: &Sungka, _: &Tables, style: Style, rng: &mut Rng) -> Option<Move> {
        let Turn::Of(seat) = SungkaNode::of(game).turn() else { return None };
        Some(bot::choose(self.solver(game)?, game, seat, style, rng))
    }

    fn perfect_race_move(&mut self, game: &Sungka, seat: Seat, style: Style, rng: &mut Rng) -> Option<Move> {
        bot::choose_secretly(self.solver(game)?, game, seat, style, rng)
    }

    fn why_unsolvable(game: &Sungka) -> Option<&'static str> {
        (!is_last_round(game))
            .then_some("only Sungka's last round can be solved: set rounds to 1, or give moves that reach it")
    }
}
