use serde::Serialize;
use utoipa::ToSchema;

use super::Standing;
use crate::rules::{SeatMove, Setup};

/// A position in which one move is proved to win, and all others not to.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Puzzle {
    /// Such as `3-48213`. With its game, it names the same puzzle on every server of this version.
    pub id: String,
    /// By how far ahead one must look.
    #[schema(minimum = 1, maximum = 5)]
    pub difficulty: u8,
    /// The solver has the seat of its `start`.
    pub setup: Setup,
    /// It begins and ends with a move of the solver's, each of which is the only win. The defence lies between.
    pub solution: Vec<SeatMove>,
    /// The start, then one after each move of the solution.
    pub positions: Vec<Standing>,
}
