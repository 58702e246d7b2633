//! The rules of each game.

pub(crate) mod kalah;
pub(crate) mod mancala;
pub(crate) mod sungka;
pub(crate) mod watermelon;
