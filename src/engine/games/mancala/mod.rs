pub(crate) mod node;
pub(crate) mod puzzles;
