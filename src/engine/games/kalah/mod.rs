pub(crate) mod bot;
pub(crate) mod solver;
pub(crate) mod tables;
