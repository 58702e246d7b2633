//! How a game's tables are built and verified.

use std::ops::ControlFlow;

use super::{TableFile, Tables, VerifyError};

/// How much a build computes. Each game heeds the limits that apply to it.
#[derive(Clone, Copy)]
pub(crate) struct TableLimits {
    /// The most pieces a side.
    pub(crate) pieces: u8,
    /// The most seeds in the pits of an endgame, up to [`TableLimits::MOST_SEEDS`].
    pub(crate) seeds: usize,
}

impl TableLimits {
    pub(crate) const DEFAULT: TableLimits = TableLimits { pieces: 6, seeds: 20 };
    /// With six pits a side, this makes 1.25 billion boards.
    pub(crate) const MOST_SEEDS: usize = 24;
}

/// Is told roughly what share of a table is computed, from 0 to 1. It may break the work off.
pub(crate) type OnProgress<'a> = &'a dyn Fn(f64) -> ControlFlow<()>;

/// One table of a game.
pub(crate) trait TableSpec: TableFile + Send + Sync {
    /// The bytes that its entries take within these limits. None if the limits leave it out.
    fn length(&self, limits: TableLimits) -> Option<usize>;
    /// Whether the limits call for more than the bytes that are here. This must be quick.
    fn is_wanted(&self, limits: TableLimits, here: Option<usize>) -> bool {
        self.length(limits) > here
    }
    /// Its entries, unless the work is broken off. `tables` holds the earlier tables that it depends on.
    fn compute(&self, limits: TableLimits, tables: &Tables, on_progress: OnProgress) -> Option<Vec<u8>>;
    /// Checks its entries in `tables`: each against its successors, and a sample against the rules.
    fn verify(&self, tables: &Tables, seed: u64) -> Result<(), VerifyError>;
}
