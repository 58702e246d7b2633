//! Who may ask the engine about a position.

use super::Analyses;
use crate::wire::{Code, Problem};

impl Analyses {
    /// Every analysis and review passes here first.
    pub(super) async fn admit(&self, _caller: Option<uuid::Uuid>) -> Result<(), Problem> {
        if self.policy.no_analysis {
            return Err(Code::Forbidden.because("the host has turned analysis off"));
        }
        Ok(())
    }
}
