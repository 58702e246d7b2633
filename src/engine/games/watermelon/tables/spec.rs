//! How each table is sized, computed and verified.

use std::ops::ControlFlow;

use super::{Class, TableKey, placing, steps, verify::verify};
use crate::engine::{
    Tables,
    tables::{OnProgress, TableFile, TableId, TableLimits, TableSpec, VerifyError},
};

fn length(key: TableKey) -> usize {
    Class::all_in(key).map(Class::len).sum()
}

/// Solves one table. `tables` must hold the earlier ones that it depends on.
pub(crate) fn compute(key: TableKey, tables: &Tables) -> Vec<u8> {
    compute_in_steps(key, tables, &|_| ControlFlow::Continue(())).expect("nothing breaks it off")
}

fn compute_in_steps(key: TableKey, tables: &Tables, on_progress: OnProgress) -> Option<Vec<u8>> {
    let mut entries = vec![0; length(key)];
    let work = match key {
        TableKey::Steps(_) => steps::solve(key, tables, &mut entries, on_progress),
        TableKey::Placing(_) => placing::solve(key, tables, &mut entries, on_progress),
    };
    work.is_continue().then_some(entries)
}

impl TableFile for TableKey {
    fn id(&self) -> TableId {
        self.table_id()
    }

    fn can_have_length(&self, bytes: usize) -> bool {
        bytes == length(*self)
    }
}

impl TableSpec for TableKey {
    fn length(&self, limits: TableLimits) -> Option<usize> {
        (self.material().more <= limits.pieces).then(|| length(*self))
    }

    /// It doesn't ask for the length, whose first use works out the whole index.
    fn is_wanted(&self, limits: TableLimits, here: Option<usize>) -> bool {
        here.is_none() && self.material().more <= limits.pieces
    }

    fn compute(&self, _: TableLimits, tables: &Tables, on_progress: OnProgress) -> Option<Vec<u8>> {
        compute_in_steps(*self, tables, on_progress)
    }

    fn verify(&self, tables: &Tables, seed: u64) -> Result<(), VerifyError> {
        verify(*self, tables, seed)
    }
}
