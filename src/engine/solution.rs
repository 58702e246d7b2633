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
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Solution {
    /// The seat that these values are for.
    pub seat: Option<Seat>,
    /// How perfect play ends. None unless that is proved, and where secret choices leave it to chance.
    pub outcome: Option<Verdict>,
    /// The points to expect, in a game whose secret choices may leave the outcome to chance.
    pub score: Option<f64>,
    /// The least and the most that the score can be, if it isn't known.
    pub score_bounds: Option<[f64; 2]>,
    /// The final difference of the stores.
    pub margin: Option<i32>,
    /// The least and the most that the margin can be, if it isn't known.
    pub bounds: Option<[i32; 2]>,
    /// The steps of both seats up to and including the next capture.
    pub to_capture: Option<u8>,
    /// One or more moves that reach this value. Empty where both seats choose, and if none is proved.
    pub best: Vec<Move>,
    /// Where both seats choose: how often each should make each move, to be sure of its side of the score.
    pub mix: Option<[Vec<(Move, f64)>; 2]>,
    /// Where both seats choose: what follows each pair of moves.
    pub pairs: Vec<([Move; 2], Solution)>,
    /// Whether the solver finished.
    pub exact: bool,
    /// How many positions were searched. None if tables gave the answer.
    pub nodes: Option<u64>,
}
