//! How a game's tables are built and verified.

use super::{TableFile, Tables, VerifyError};

/// How much `melonpit tables build` computes. Each game heeds the limits that apply to it.
#[derive(Clone, Copy)]
pub(crate) struct TableLimits {
    /// The most pieces a side.
    pub(crate) pieces: u8,
    /// The most seeds in the pits of an endgame, up to [`TableLimits::MOST_SEEDS`].
    pub(crate) seeds: usize,
}

impl TableLimits {
    /// With six pits a side, this makes 1.25 billion boards.
    pub(crate) const MOST_SEEDS: usize = 24;
}

/// One table of a game.
pub(crate) trait TableSpec: TableFile {
    /// The bytes that its entries take within these limits. None if the limits leave it out.
    fn length(&self, limits: TableLimits) -> Option<usize>;
    /// Its entries. `tables` holds the earlier tables that it depends on.
    fn compute(&self, limits: TableLimits, tables: &Tables) -> Vec<u8>;
    /// Checks its entries in `tables`: each against its successors, and a sample against the rules.
    fn verify(&self, tables: &Tables, seed: u64) -> Result<(), VerifyError>;
}
