//! Reads and writes the PGN-like text record of a match. `docs/programmers/records.md` gives the format.

mod error;
mod lex;
mod model;
mod read;
mod result;
mod start;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use model::Record;
pub(crate) use read::read;
pub(crate) use write::write;
