//! The engine's answers to people: analysis, stored reviews and puzzles.

mod access;
mod cache;
mod positions;
mod puzzle_id;
mod puzzles;
mod review_to_wire;
mod reviews;
mod service;
mod to_wire;

pub(crate) use positions::ANALYSIS_TIME;
pub(crate) use puzzle_id::PuzzleId;
pub(crate) use puzzles::no_puzzles;
pub(crate) use service::Analyses;
