//! Kalah endgames: the mover's *take* of the seeds still in the pits, for every board with few enough of them.
//!
//! The stores don't change the best play, so they are no part of a position here.

mod build;
mod endgames;
mod spec;
mod verify;

pub(super) use build::compute;
pub(super) use endgames::Endgames;
