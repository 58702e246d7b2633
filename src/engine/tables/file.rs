//! A table on disk: a header, then the entries.

use std::{
    fmt,
    fs::File,
    io,
    ops::Range,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use memmap2::Mmap;

use super::{TableError, TableFile};

/// Raise this whenever the same bytes would come to mean something else.
const FORMAT: u32 = 1;

const MAGIC: Range<usize> = 0..8;
const VERSION: Range<usize> = 8..12;
const CHECKSUM: Range<usize> = 12..16;
const LENGTH: Range<usize> = 16..24;
const NAME: Range<usize> = 24..64;
const HEADER: usize = NAME.end;

pub(super) fn header(table: &dyn TableFile, length: usize, checksum: u32) -> [u8; HEADER] {
    let name = table.to_string();
    let mut header = [0; HEADER];
    header[MAGIC].copy_from_slice(b"MELONPIT");
    header[VERSION].copy_from_slice(&FORMAT.to_le_bytes());
    header[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
    header[LENGTH].copy_from_slice(&(length as u64).to_le_bytes());
    header[NAME][..name.len()].copy_from_slice(name.as_bytes());
    header
}

pub(super) fn path_of(dir: &Path, table: &dyn TableFile) -> PathBuf {
    dir.join(format!("{table}.table"))
}

pub(super) enum TableData {
    Mapped { path: PathBuf, map: Mmap, checked: OnceLock<Result<(), TableError>> },
    Computed(Vec<u8>),
}

impl fmt::Debug for TableData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TableData::Mapped { path, .. } => path.fmt(f),
            TableData::Computed(entries) => write!(f, "{} bytes in memory", entries.len()),
        }
    }
}

impl TableData {
    /// Checks all but the checksum.
    pub(super) fn open(dir: &Path, table: &dyn TableFile) -> Result<Option<TableData>, TableError> {
        let path = path_of(dir, table);
        // SAFETY: a table is only ever replaced by a rename, which leaves the mapped file as it was.
        let map = match File::open(&path).and_then(|file| unsafe { Mmap::map(&file) }) {
            Ok(map) => map,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(TableError::new(&path, format!("can't read the table: {error}"))),
        };
        let length = map.len().saturating_sub(HEADER);
        let expected = header(table, length, 0);
        let differs = |field: Range<usize>| map[field.clone()] != expected[field];
        let cause = if map.len() < HEADER || differs(MAGIC) {
            "the table is damaged: it has no header"
        } else if differs(VERSION) {
            "the table is in another version's format"
        } else if differs(NAME) {
            "the table is damaged: its header names another table"
        } else if differs(LENGTH) || !table.can_have_length(length) {
            "the table is damaged: its length is wrong"
        } else {
            return Ok(Some(TableData::Mapped { path, map, checked: OnceLock::new() }));
        };
        Err(TableError::unusable(&path, cause))
    }

    /// The first call reads the whole file, for its checksum.
    pub(super) fn entries(&self) -> Result<&[u8], &TableError> {
        match self {
            TableData::Computed(entries) => Ok(entries),
            TableData::Mapped { path, map, checked } => {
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
