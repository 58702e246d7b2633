//! Solved positions, kept in files. `docs/programmers/solving.md` describes the format.

mod file;

use std::{
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicU8},
};

pub(crate) use file::Workshop;

use self::file::Table;
use super::games::{
    kalah::tables as kalah,
    watermelon::tables::{self as watermelon, Material},
};
use crate::rules::{GameKind, Position};

/// What one file holds. Each table depends only on earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TableId {
    Steps(Material),
    Placing(Material),
    Endgames(kalah::Shape),
}

impl TableId {
    /// Every table that has a file, in order.
    pub(crate) fn all() -> impl Iterator<Item = TableId> {
        let watermelon = Material::all().map(TableId::Steps).chain(Material::all().map(TableId::Placing));
        watermelon.chain(kalah::Shape::STANDARD.map(TableId::Endgames))
    }

    pub(crate) fn game(self) -> GameKind {
        match self {
            TableId::Steps(_) | TableId::Placing(_) => GameKind::Watermelon,
            TableId::Endgames(_) => GameKind::Kalah,
        }
    }

    /// In bytes. `seeds` is how far a Kalah table goes.
    pub(crate) fn length(self, seeds: usize) -> usize {
        match self {
            TableId::Endgames(shape) => shape.boards(seeds).div_ceil(2) as usize,
            _ => watermelon::length(self),
        }
    }

    fn can_have_length(self, length: usize) -> bool {
        match self {
            TableId::Endgames(shape) => shape.seeds_in(length).is_some(),
            _ => length == watermelon::length(self),
        }
    }
}

impl fmt::Display for TableId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TableId::Steps(material) => write!(f, "watermelon-{material}"),
            TableId::Placing(material) => write!(f, "watermelon-{material}-placing"),
            TableId::Endgames(shape) => write!(f, "kalah-{shape}"),
        }
    }
}

/// The tables of one directory. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Tables(Arc<BTreeMap<TableId, Arc<Table>>>);

/// Why a table can't be used or written. The message names the file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct TableError {
    path: PathBuf,
    cause: String,
}

impl Tables {
    /// No tables at all.
    pub fn none() -> Tables {
        Tables::default()
    }

    /// Maps the tables that `dir` holds, reading only their headers. A missing file or directory is no error.
    ///
    /// Each table's checksum is checked on its first use, and one that fails counts as absent.
    pub fn open(dir: impl AsRef<Path>) -> Result<Tables, TableError> {
        let (tables, unusable) = Tables::open_usable(dir.as_ref());
        unusable.into_iter().next().map_or(Ok(tables), Err)
    }

    /// As [`Tables::open`], but goes on without the tables that it refuses.
    pub(crate) fn open_usable(dir: &Path) -> (Tables, Vec<TableError>) {
        let (mut tables, mut unusable) = (Tables::none(), Vec::new());
        for id in TableId::all() {
            match Table::open(dir, id) {
                Ok(table) => table.into_iter().for_each(|table| tables.insert(id, table)),
                Err(error) => unusable.push(error),
            }
        }
        (tables, unusable)
    }

    /// Every table whose checksum is wrong. This reads all the files.
    pub(crate) fn damage(&self) -> impl Iterator<Item = TableError> {
        self.0.keys().filter_map(|id| self.check(*id).err())
    }

    /// Fails if the table is here and its checksum is wrong.
    pub(crate) fn check(&self, id: TableId) -> Result<(), TableError> {
        self.0.get(&id).map_or(Ok(()), |table| table.entries().map(drop).map_err(TableError::clone))
    }

    /// Whether every table that `melonpit tables build` writes is here.
    pub(crate) fn is_complete(&self) -> bool {
        TableId::all().all(|id| self.0.contains_key(&id))
    }

    /// The table's entries, unless it is absent or damaged.
    pub(crate) fn get(&self, id: TableId) -> Option<&[u8]> {
        self.0.get(&id)?.entries().ok()
    }

    /// Adds a table that has no file. Clones made before don't see it.
    pub(crate) fn hold(&mut self, id: TableId, entries: Vec<u8>) {
        self.insert(id, Table::Computed(entries));
    }

    fn insert(&mut self, id: TableId, table: Table) {
        Arc::make_mut(&mut self.0).insert(id, Arc::new(table));
    }
}

/// Why a table fails its proof.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("it can't be checked without {0}")]
    Needs(TableId),
    #[error("its entry for {position} is {stored}, but {judge} give {expected}")]
    Entry { position: String, stored: String, judge: &'static str, expected: String },
}

impl Flaw {
    /// Seat 0 is to move in `position`.
    pub(crate) fn entry(
        position: &Position,
        stored: impl ToString,
        judge: &'static str,
        expected: impl ToString,
    ) -> Flaw {
        let position = serde_json::to_string(position).expect("a position is plain data");
        Flaw::Entry { position, stored: stored.to_string(), judge, expected: expected.to_string() }
    }
}

/// Lets threads write to scattered entries.
pub(crate) fn shared(entries: &mut [u8]) -> &[AtomicU8] {
    // SAFETY: the two types have one layout, and the borrow is exclusive.
    unsafe { &*(std::ptr::from_mut(entries) as *const [AtomicU8]) }
}
