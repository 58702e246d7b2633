//! What the engine knows of each game.

pub(crate) mod kalah;
pub(crate) mod mancala;
pub(crate) mod watermelon;
