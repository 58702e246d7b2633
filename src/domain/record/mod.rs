//! Reads and writes the PGN-like text record of a match, and reads exports. `docs/programmers/records.md` gives the
//! formats.

mod error;
mod file;
mod json;
mod lex;
mod model;
mod read;
mod result;
mod start;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use error::RecordError;
pub(crate) use file::{is_json, read_file};
pub(crate) use model::{FiledMatch, Record};
pub(crate) use read::read;
pub(crate) use start::read_position;
pub(crate) use write::write;
