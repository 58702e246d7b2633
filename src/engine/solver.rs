//! Exact values, for the games that have a solver.

use std::{
    fmt,
    time::{Duration, Instant},
};

use super::{
    TableError, Tables,
    game_engine::GameEngine,
    games::{Engines, with_engine},
    solution::{Solution, SolveOptions},
};
use crate::rules::Game;

const DEFAULT_MEMORY: usize = 256 << 20;

/// Proves what a position is worth, as `melonpit solve` does.
///
/// It keeps what it has proved, and the tables that it has computed, from one position to the next.
///
/// ```
/// use melonpit::{
///     engine::{Solver, Tables, Verdict},
///     rules::{Game, GameKind, Move, Setup},
/// };
///
/// let game = Game::new(&Setup::new(GameKind::Kalah).with_rule("pits", 3).with_rule("seeds", 2))?;
/// let solution = Solver::new(&Tables::none()).with_memory(1 << 20).solve(&game, None)?;
/// assert_eq!(solution.outcome, Some(Verdict::Win));
/// assert_eq!(solution.margin, Some(4));
/// assert_eq!(solution.best, [Move::Sow(2)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    tables: Tables,
    engines: Engines,
    threads: usize,
    memory: usize,
}

/// Why a position has no solution.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The solver doesn't take this position, as when the game is over.
    #[error("{0}")]
    Unsolvable(String),
    /// A table that it needs is damaged.
    #[error(transparent)]
    Table(#[from] TableError),
}

impl Solver {
    /// A solver that searches on one thread, with 256 MiB for each game's transposition table.
    pub fn new(tables: &Tables) -> Solver {
        Solver { tables: tables.clone(), engines: Engines::default(), threads: 1, memory: DEFAULT_MEMORY }
    }

    /// Searches Kalah on this many threads, from 1 to 255.
    #[must_use]
    pub fn with_threads(self, threads: u8) -> Solver {
        Solver { threads: threads.max(1).into(), ..self }
    }

    /// Gives each game's transposition table at most this many bytes. It forgets what its searches have proved.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Solver {
        Solver { memory: bytes, engines: Engines::default(), ..self }
    }

    /// What perfect play gives the seat to move. If `time` runs out first, the solution is not `exact`, and holds only
    /// what is proved.
    ///
    /// It computes the tables that it lacks, on every core, and finishes one that it has begun even when `time` is up.
    /// To choose a move against a clock, use a [`Bot`](super::Bot) or an [`Analyst`](super::Analyst).
    pub fn solve(&mut self, game: &Game, time: Option<Duration>) -> Result<Solution, SolveError> {
        let options = SolveOptions {
            deadline: time.and_then(|time| Instant::now().checked_add(time)),
            threads: self.threads,
            memory: self.memory,
            margins: false,
            on_missing_table: |_| {},
        };
        self.solve_with(game, &options)
    }

    pub(crate) fn solve_with(&mut self, game: &Game, options: &SolveOptions) -> Result<Solution, SolveError> {
        if game.outcome().is_some() {
            return Err(unsolvable("the game is over"));
        } else if game.secret().is_some() {
            return Err(unsolvable("the moves end with a secret choice: give both seats' choices, or neither"));
        }
        with_engine!(self.engines, game, (engine, game) => solve(engine, game, &mut self.tables, options))
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("threads", &self.threads).field("memory", &self.memory).finish_non_exhaustive()
    }
}

fn unsolvable(cause: &str) -> SolveError {
    SolveError::Unsolvable(cause.to_owned())
}

fn solve<E: GameEngine>(
    engine: &mut E,
    game: &E::Game,
    tables: &mut Tables,
    options: &SolveOptions,
) -> Result<Solution, SolveError> {
    if let Some(cause) = E::why_unsolvable(game) {
        return Err(unsolvable(cause));
    }
    let solve = E::SOLVER.ok_or_else(|| unsolvable("this game has no solver"))?;
    Ok(solve(engine, game, tables, options)?)
}
