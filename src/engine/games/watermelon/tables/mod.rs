//! Every Watermelon Chess position's [`Score`], a byte each.

mod atomic;
mod class;
mod index;
mod key;
mod placing;
mod score;
mod spec;
mod statistics;
mod steps;
mod verify;

pub(super) use class::Class;
pub(super) use key::TableKey;
pub(super) use score::Score;
pub(super) use spec::compute;
pub(super) use statistics::statistics;
