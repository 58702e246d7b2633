//! The state of rooms and tournaments, and the logic that changes it. Pure: no flags, I/O, clock or randomness.

pub(crate) mod bots;
pub(crate) mod class;
pub(crate) mod class_list;
pub(crate) mod fair_start;
pub(crate) mod free_play;
pub(crate) mod names;
pub(crate) mod picture;
pub(crate) mod progress;
pub(crate) mod push;
pub(crate) mod puzzles;
pub(crate) mod ratings;
pub(crate) mod record;
pub(crate) mod replay;
pub(crate) mod room;
mod sheet;
pub(crate) mod staff;
pub(crate) mod tournament;
