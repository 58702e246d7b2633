//! What a game's solver is asked, and what it answers.

use std::time::Instant;

use super::{Verdict, tables::TableFile};
use crate::rules::{Move, Seat};

/// What a solver may spend on one position.
pub(crate) struct SolveOptions {
    pub(crate) deadline: Option<Instant>,
    pub(crate) threads: usize,
    /// The size of a transposition table, in bytes.
    pub(crate) memory: usize,
    /// Whether Sungka's margins are searched for as long as its results.
    pub(crate) margins: bool,
    /// Called before the solver computes a table that could have been read from a file.
    pub(crate) on_missing_table: fn(&dyn TableFile),
}

/// What is proved of a position, for the seat to move, or for seat 0 if both are.
#[derive(Default)]
pub(crate) struct Solution {
    pub(crate) seat: Option<Seat>,
    pub(crate) outcome: Option<Verdict>,
    /// The points to expect, in a game whose secret choices may leave the outcome to chance.
    pub(crate) score: Option<f64>,
    /// The least and the most that the score can be, if it isn't known.
    pub(crate) score_bounds: Option<[f64; 2]>,
    /// The final difference of the stores.
    pub(crate) margin: Option<i32>,
    /// The least and the most that the margin can be, if it isn't known.
    pub(crate) bounds: Option<[i32; 2]>,
    /// The steps of both seats up to and including the next capture.
    pub(crate) to_capture: Option<u8>,
    pub(crate) best: Vec<Move>,
    /// Where both seats choose: how often each should make each move, to be sure of its side of the score.
    pub(crate) mix: Option<[Vec<(Move, f64)>; 2]>,
    /// Where both seats choose: what follows each pair of moves.
    pub(crate) pairs: Vec<([Move; 2], Solution)>,
    /// Whether the solver finished.
    pub(crate) exact: bool,
    pub(crate) nodes: Option<u64>,
}
