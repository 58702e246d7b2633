//! Solvers, their tables, and what is built on them. Pure CPU work over [`crate::rules`].

mod analyst;
pub(crate) mod arena;
mod bot;
pub(crate) mod games;
pub(crate) mod puzzle;
mod search;
pub(crate) mod solve;
pub(crate) mod tables;

pub(crate) use analyst::{Analysis, Analyst, Review};
pub use bot::{Bot, Level, NoSuchLevel};
pub use tables::{TableError, Tables};

/// A generator whose numbers for a seed are the same on every machine and in every release.
type Dice = rand::rngs::Xoshiro256PlusPlus;
