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

    /// None if the game has no solver. The game must not be over.
    pub(crate) fn solve(&mut self, game: &Game, options: &SolveOptions) -> Result<Option<Solution>, TableError> {
        with_engine!(self.engines, game, (engine, game) => solve(engine, game, &mut self.tables, options))
    }
}

fn solve<E: GameEngine>(
    engine: &mut E,
    game: &E::Game,
    tables: &mut Tables,
    options: &SolveOptions,
) -> Result<Option<Solution>, TableError> {
    E::SOLVER.map(|solve| solve(engine, game, tables, options)).transpose()
}
