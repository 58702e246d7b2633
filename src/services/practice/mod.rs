//! What players do on their own, and the server remembers: puzzles and lessons.

mod lessons;
mod puzzles;
mod service;

pub(crate) use service::Practice;
