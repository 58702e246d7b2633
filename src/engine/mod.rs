//! Solvers, their tables, and what is built on them. Pure CPU work over [`crate::rules`].
//!
//! A [`Bot`] chooses a move, an [`Analyst`] values every move, and a [`Solver`] proves a position's value. Each blocks
//! while it searches, so an async program calls it in `spawn_blocking`. [`Tables`] make all three faster and stronger.

// All that is particular to a game is in its folder of `games/`, behind the trait in `game_engine.rs`.

mod analysis;
pub(crate) mod arena;
mod bot;
pub(crate) mod catalog;
mod game_engine;
mod games;
mod level;
pub(crate) mod puzzle;
pub(crate) mod review;
mod rng;
mod search;
pub(crate) mod solution;
mod solver;
pub(crate) mod tables;
mod valuation;
mod verdict;

pub(crate) use analysis::ANALYSIS_NODES;
pub use analysis::{Analysis, Analyst, ValuedMove};
pub use bot::Bot;
pub(crate) use games::kalah::{book as kalah_book, exactness as kalah_exactness, fair_starts, job as kalah_job};
pub use level::{Level, NoSuchLevel};
use rng::Rng;
pub use solution::Solution;
pub use solver::{SolveError, Solver};
pub use tables::{TableError, Tables};
pub use valuation::Valuation;
pub use verdict::Verdict;
