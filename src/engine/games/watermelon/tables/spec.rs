//! How each table is sized, computed and verified.

use super::{Class, TableKey, placing, steps, verify::verify};
use crate::engine::{
    Tables,
    tables::{TableFile, TableId, TableLimits, TableSpec, VerifyError},
};

fn length(key: TableKey) -> usize {
    Class::all_in(key).map(Class::len).sum()
}

/// Solves one table. `tables` must hold the earlier ones that it depends on.
pub(crate) fn compute(key: TableKey, tables: &Tables) -> Vec<u8> {
    let mut entries = vec![0; length(key)];
    match key {
        TableKey::Steps(_) => steps::solve(key, tables, &mut entries),
        TableKey::Placing(_) => placing::solve(key, tables, &mut entries),
    }
    entries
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

    fn compute(&self, _: TableLimits, tables: &Tables) -> Vec<u8> {
        compute(*self, tables)
    }

    fn verify(&self, tables: &Tables, seed: u64) -> Result<(), VerifyError> {
        verify(*self, tables, seed)
    }
}
