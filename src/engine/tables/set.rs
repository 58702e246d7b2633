use std::{
    collections::BTreeMap,
    iter::successors,
    path::Path,
    sync::{Arc, OnceLock},
};

use super::{TableError, TableFile, TableId, file::TableData};

/// The tables of one directory. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Tables {
    /// Every clone sees a file that is added later.
    stored: Arc<BTreeMap<TableId, Versions>>,
    computed: Arc<BTreeMap<TableId, Arc<TableData>>>,
}

/// The files that one table has had, oldest first. None is dropped, so a search needs no lock to borrow entries.
#[derive(Debug, Default)]
struct Versions(OnceLock<Box<(TableData, Versions)>>);

impl Versions {
    fn newest(&self) -> Option<&TableData> {
        successors(self.0.get(), |version| version.1.0.get()).last().map(|version| &version.0)
    }

    fn push(&self, data: TableData) {
        let mut version = Box::new((data, Versions::default()));
        let mut end = self;
        while let Err(refused) = end.0.set(version) {
            version = refused;
            end = &end.0.wait().1;
        }
    }
}

impl Tables {
    /// No tables at all.
    pub fn none() -> Tables {
        Tables::default()
    }

    /// No tables yet. The files of these can be added.
    pub(in crate::engine) fn expecting(ids: impl Iterator<Item = TableId>) -> Tables {
        Tables { stored: Arc::new(ids.map(|id| (id, Versions::default())).collect()), ..Tables::default() }
    }

    /// Adds the table from its file in `dir`, if there is one. Its entries are read on their first use.
    pub(crate) fn add_file(&self, dir: &Path, table: &dyn TableFile) -> Result<(), TableError> {
        if let Some(data) = TableData::open(dir, table)? {
            self.stored[&table.id()].push(data);
        }
        Ok(())
    }

    /// Reads the table's file into memory and adds it, if it is sound and holds more than is here.
    pub(crate) fn add_larger_file(&self, dir: &Path, table: &dyn TableFile) -> Result<(), TableError> {
        let here = self.get(table.id()).map(<[u8]>::len);
        if let Some(data) = TableData::open(dir, table)?.filter(|data| data.length() > here) {
            self.stored[&table.id()].push(data.loaded()?);
        }
        Ok(())
    }

    /// Whether the table is here, sound or not.
    pub(crate) fn contains(&self, id: TableId) -> bool {
        self.data(id).is_some()
    }

    /// Every table whose checksum is wrong. This reads all the files, and keeps none in memory.
    pub(crate) fn damage(&self) -> impl Iterator<Item = TableError> {
        self.stored.keys().filter_map(|id| self.scan(*id).err())
    }

    /// Fails if the table is here and its checksum is wrong. This keeps nothing in memory.
    pub(crate) fn scan(&self, id: TableId) -> Result<(), TableError> {
        self.data(id).map_or(Ok(()), TableData::scan)
    }

    /// The bytes that the table's entries take, unless it is absent or has been found damaged. This reads nothing.
    pub(crate) fn length(&self, id: TableId) -> Option<usize> {
        self.data(id)?.length()
    }

    /// Reads the table into memory, if it is here. Fails if it is damaged.
    pub(crate) fn check(&self, id: TableId) -> Result<(), TableError> {
        self.data(id).map_or(Ok(()), |table| table.entries().map(drop).map_err(TableError::clone))
    }

    /// The table's entries, unless it is absent or damaged.
    pub(crate) fn get(&self, id: TableId) -> Option<&[u8]> {
        self.data(id)?.entries().ok()
    }

    /// Adds a table that has no file. Clones made before don't see it.
    pub(crate) fn insert_computed(&mut self, id: TableId, entries: Vec<u8>) {
        Arc::make_mut(&mut self.computed).insert(id, Arc::new(TableData::Computed(entries)));
    }

    fn data(&self, id: TableId) -> Option<&TableData> {
        self.computed.get(&id).map(Arc::as_ref).or_else(|| self.stored.get(&id)?.newest())
    }
}
