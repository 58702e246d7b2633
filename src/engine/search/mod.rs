//! Alpha-beta search of any game, to a horizon. It is for the positions that no table or proof settles.

mod budget;
mod equilibrium;
mod mixed_strategies;
mod node;
mod root;
mod tree;

pub(crate) use budget::Budget;
pub(crate) use equilibrium::Equilibrium;
pub(crate) use mixed_strategies::MixedStrategies;
pub(crate) use node::{Node, Turn, UNIT, WIN, children, for_seat, mix, pairs};
pub(crate) use root::{chances, estimate, rank, settle};
pub(crate) use tree::Estimate;
