//! Solvers, their tables, and what is built on them. Pure CPU work over [`crate::rules`].

pub(crate) mod solve;
pub(crate) mod tables;

pub use tables::{TableError, Tables};
