//! A table on disk: a header, then the entries.

use std::{
    fmt,
    fs::{self, File, TryLockError},
    io::{self, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use memmap2::Mmap;

use super::{TableError, TableId, Tables};

/// Raise this whenever the same bytes would come to mean something else.
const FORMAT: u32 = 1;

const MAGIC: Range<usize> = 0..8;
const VERSION: Range<usize> = 8..12;
const CHECKSUM: Range<usize> = 12..16;
const LENGTH: Range<usize> = 16..24;
const NAME: Range<usize> = 24..64;
const HEADER: usize = NAME.end;

fn header(id: TableId, length: usize, checksum: u32) -> [u8; HEADER] {
    let (mut header, name) = ([0; HEADER], id.to_string());
    header[MAGIC].copy_from_slice(b"MELONPIT");
    header[VERSION].copy_from_slice(&FORMAT.to_le_bytes());
    header[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
    header[LENGTH].copy_from_slice(&(length as u64).to_le_bytes());
    header[NAME][..name.len()].copy_from_slice(name.as_bytes());
    header
}

fn path_of(dir: &Path, id: TableId) -> PathBuf {
    dir.join(format!("{id}.table"))
}

impl TableError {
    fn new(path: &Path, cause: impl fmt::Display) -> TableError {
        TableError { path: path.to_owned(), cause: cause.to_string() }
    }

    fn unusable(path: &Path, cause: &str) -> TableError {
        TableError::new(path, format!("{cause}; `melonpit tables build` replaces it"))
    }
}

pub(super) enum Table {
    Mapped { path: PathBuf, map: Mmap, checked: OnceLock<Result<(), TableError>> },
    Computed(Vec<u8>),
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Table::Mapped { path, .. } => path.fmt(f),
            Table::Computed(entries) => write!(f, "{} bytes in memory", entries.len()),
        }
    }
}

impl Table {
    /// Checks all but the checksum.
    pub(super) fn open(dir: &Path, id: TableId) -> Result<Option<Table>, TableError> {
        let path = path_of(dir, id);
        // SAFETY: a table is only ever replaced by a rename, which leaves the mapped file as it was.
        let map = match File::open(&path).and_then(|file| unsafe { Mmap::map(&file) }) {
            Ok(map) => map,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(TableError::new(&path, format!("can't read the table: {error}"))),
        };
        let length = map.len().saturating_sub(HEADER);
        let expected = header(id, length, 0);
        let differs = |field: Range<usize>| map[field.clone()] != expected[field];
        let cause = if map.len() < HEADER || differs(MAGIC) {
            "the table is damaged: it has no header"
        } else if differs(VERSION) {
            "the table is in another version's format"
        } else if differs(NAME) {
            "the table is damaged: its header names another table"
        } else if differs(LENGTH) || !id.can_have_length(length) {
            "the table is damaged: its length is wrong"
        } else {
            return Ok(Some(Table::Mapped { path, map, checked: OnceLock::new() }));
        };
        Err(TableError::unusable(&path, cause))
    }

    /// The first call reads the whole file, for its checksum.
    pub(super) fn entries(&self) -> Result<&[u8], &TableError> {
        match self {
            Table::Computed(entries) => Ok(entries),
            Table::Mapped { path, map, checked } => {
                let entries = &map[HEADER..];
                let check = || match map[CHECKSUM] == crc32fast::hash(entries).to_le_bytes() {
                    true => Ok(()),
                    false => Err(TableError::unusable(path, "the table is damaged: its checksum is wrong")),
                };
                checked.get_or_init(check).as_ref().map(|()| entries)
            }
        }
    }
}

/// A directory that this process alone writes tables to.
pub(crate) struct Workshop {
    dir: PathBuf,
    /// Those loaded or saved so far.
    pub(crate) tables: Tables,
    _lock: File,
}

impl Workshop {
    pub(crate) fn open(dir: &Path) -> Result<Workshop, TableError> {
        let unwritable = |error| TableError::new(dir, format!("can't write tables here: {error}"));
        let lock = fs::create_dir_all(dir).and_then(|()| File::create(dir.join(".lock"))).map_err(unwritable)?;
        match lock.try_lock() {
            Ok(()) => Ok(Workshop { dir: dir.to_owned(), tables: Tables::none(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(TableError::new(dir, "another build is writing tables here")),
            Err(TryLockError::Error(error)) => Err(unwritable(error)),
        }
    }

    /// Adds the table from its file, if there is one and it is sound.
    pub(crate) fn load(&mut self, id: TableId) -> Result<(), TableError> {
        if let Some(table) = Table::open(&self.dir, id)? {
            table.entries().map_err(TableError::clone)?;
            self.tables.insert(id, table);
        }
        Ok(())
    }

    /// Readers, and a crash, leave or find the old file or the new one, never a part.
    pub(crate) fn save(&mut self, id: TableId, entries: &[u8]) -> Result<(), TableError> {
        let (path, draft) = (path_of(&self.dir, id), self.dir.join(".draft"));
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(&header(id, entries.len(), crc32fast::hash(entries)))?;
            file.write_all(entries)?;
            file.sync_all()?;
            fs::rename(&draft, &path)
        };
        if let Err(error) = write() {
            // On a full disk the draft would keep the last of the space.
            fs::remove_file(&draft).ok();
            return Err(TableError::new(&path, format!("can't write the table: {error}")));
        }
        if let Some(table) = Table::open(&self.dir, id)? {
            self.tables.insert(id, table);
        }
        Ok(())
    }
}
