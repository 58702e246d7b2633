use std::{collections::BTreeMap, path::Path, sync::Arc};

use super::{TableError, TableFile, TableId, file::TableData};

/// The tables of one directory. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Tables(Arc<BTreeMap<TableId, Arc<TableData>>>);

impl Tables {
    /// No tables at all.
    pub fn none() -> Tables {
        Tables::default()
    }

    /// Adds the table from its file in `dir`, if there is one. Its entries are read on their first use.
    pub(crate) fn add_file(&mut self, dir: &Path, table: &dyn TableFile) -> Result<(), TableError> {
        if let Some(data) = TableData::open(dir, table)? {
            self.insert(table.id(), data);
        }
        Ok(())
    }

    /// Whether the table is here, sound or not.
    pub(crate) fn contains(&self, id: TableId) -> bool {
        self.0.contains_key(&id)
    }

    /// Every table whose checksum is wrong. This reads all the files, and keeps none in memory.
    pub(crate) fn damage(&self) -> impl Iterator<Item = TableError> {
        self.0.values().filter_map(|table| table.scan().err())
    }

    /// The bytes that the table's entries take, if it is here. This reads nothing.
    pub(crate) fn length(&self, id: TableId) -> Option<usize> {
        self.0.get(&id).map(|table| table.length())
    }

    /// Reads the table into memory, if it is here. Fails if it is damaged.
    pub(crate) fn check(&self, id: TableId) -> Result<(), TableError> {
        self.0.get(&id).map_or(Ok(()), |table| table.entries().map(drop).map_err(TableError::clone))
    }

    /// The table's entries, unless it is absent or damaged.
    pub(crate) fn get(&self, id: TableId) -> Option<&[u8]> {
        self.0.get(&id)?.entries().ok()
    }

    /// Adds a table that has no file. Clones made before don't see it.
    pub(crate) fn insert_computed(&mut self, id: TableId, entries: Vec<u8>) {
        self.insert(id, TableData::Computed(entries));
    }

    pub(super) fn insert(&mut self, id: TableId, data: TableData) {
        Arc::make_mut(&mut self.0).insert(id, Arc::new(data));
    }
}
