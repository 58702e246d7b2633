//! Each shape has one table.

use super::{build::compute_in_steps, verify::verify};
use crate::engine::{
    Tables,
    games::kalah::shape::Shape,
    tables::{OnProgress, TableFile, TableId, TableLimits, TableSpec, VerifyError},
};

impl TableFile for Shape {
    fn id(&self) -> TableId {
        self.table_id()
    }

    fn can_have_length(&self, length: usize) -> bool {
        self.seeds_in(length).is_some()
    }
}

impl TableSpec for Shape {
    fn length(&self, limits: TableLimits) -> Option<usize> {
        Some(self.boards(limits.seeds).div_ceil(2) as usize)
    }

    fn compute(&self, limits: TableLimits, _: &Tables, on_progress: OnProgress) -> Option<Vec<u8>> {
        compute_in_steps(*self, limits.seeds, on_progress)
    }

    fn verify(&self, tables: &Tables, seed: u64) -> Result<(), VerifyError> {
        verify(*self, tables, seed)
    }
}
