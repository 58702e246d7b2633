//! The solver, its tables and the bots, through the program's commands and the public types.

mod arena;
mod bots;
mod kalah;
mod solve;
mod sungka;
mod support;
mod tables;
