//! Exact values, for the games that have a solver.

use super::{
    TableError, Tables,
    game_engine::GameEngine,
    games::{Engines, with_engine},
    solution::{Solution, SolveOptions},
};
use crate::rules::Game;

/// Keeps what it has proved, and the tables that it has computed, from one position to the next.
pub(crate) struct GameSolver {
    tables: Tables,
    engines: Engines,
}

impl GameSolver {
    pub(crate) fn new(tables: Tables) -> GameSolver {
        GameSolver { tables, engines: Engines::default() }
    }

    /// Why the position must not be given to [`GameSolver::solve`].
    pub(crate) fn why_unsolvable(&mut self, game: &Game) -> Option<&'static str> {
        if game.outcome().is_some() {
            return Some("the game is over");
        } else if game.secret().is_some() {
            return Some("the moves end with a secret choice: give both seats' choices, or neither");
        }
        with_engine!(self.engines, game, (engine, game) => why_unsolvable(engine, game))
    }

    /// None if the game has no solver.
    pub(crate) fn solve(&mut self, game: &Game, options: &SolveOptions) -> Result<Option<Solution>, TableError> {
        with_engine!(self.engines, game, (engine, game) => solve(engine, game, &mut self.tables, options))
    }
}

fn why_unsolvable<E: GameEngine>(_: &E, game: &E::Game) -> Option<&'static str> {
    E::why_unsolvable(game)
}

fn solve<E: GameEngine>(
    engine: &mut E,
    game: &E::Game,
    tables: &mut Tables,
    options: &SolveOptions,
) -> Result<Option<Solution>, TableError> {
    E::SOLVER.map(|solve| solve(engine, game, tables, options)).transpose()
}
