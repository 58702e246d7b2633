pub(crate) mod bot;
pub(crate) mod node;
pub(crate) mod puzzles;
pub(crate) mod tables;
pub(crate) mod values;
