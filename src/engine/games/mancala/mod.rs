//! What the mancalas share.

mod analysis;
mod evaluation;
mod margin;
mod memory;
mod puzzles;

pub(super) use analysis::{valuation, value_moves_by_search};
pub(super) use evaluation::{clear_lead, count, final_score, key};
pub(super) use margin::Margin;
pub(super) use memory::table_memory;
pub(super) use puzzles::puzzle;
