//! A table on disk: a header, then the entries.
//!
//! Entries are read into memory on their first use, and never mapped. Another program may truncate or overwrite a file,
//! which in a mapping would raise SIGBUS, or change entries after their checksum had passed.

use std::{
    fmt,
    fs::File,
    io::{self, Read, Seek},
    ops::Range,
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock, PoisonError},
};

use super::{TableError, TableFile};

/// Raise this whenever the same bytes would come to mean something else.
const FORMAT: u32 = 1;

const MAGIC: Range<usize> = 0..8;
const VERSION: Range<usize> = 8..12;
const CHECKSUM: Range<usize> = 12..16;
const LENGTH: Range<usize> = 16..24;
const NAME: Range<usize> = 24..64;
const HEADER: usize = NAME.end;
/// How much of a file is read at a time.
const CHUNK: usize = 256 << 10;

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

pub(crate) fn path_of(dir: &Path, table: &dyn TableFile) -> PathBuf {
    dir.join(format!("{table}.table"))
}

pub(super) enum TableData {
    Stored { file: OpenFile, entries: OnceLock<Result<Vec<u8>, TableError>> },
    Computed(Vec<u8>),
}

/// It stays open, so a file that is deleted or replaced by a rename can still be read.
pub(super) struct OpenFile {
    path: PathBuf,
    file: Mutex<File>,
    /// As it was when the file was opened.
    header: [u8; HEADER],
    length: usize,
}

impl fmt::Debug for TableData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TableData::Stored { file, .. } => file.path.fmt(f),
            TableData::Computed(entries) => write!(f, "{} bytes in memory", entries.len()),
        }
    }
}

impl TableData {
    /// Checks all but the checksum.
    pub(super) fn open(dir: &Path, table: &dyn TableFile) -> Result<Option<TableData>, TableError> {
        let path = path_of(dir, table);
        let file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened.map_err(|error| unreadable(&path, error))?,
        };
        Ok(Some(TableData::Stored { file: OpenFile::new(path, file, table)?, entries: OnceLock::new() }))
    }

    /// With its entries in memory.
    pub(super) fn loaded(self) -> Result<TableData, TableError> {
        if let TableData::Stored { file, entries } = &self {
            entries.set(Ok(file.load()?)).ok();
        }
        Ok(self)
    }

    /// The bytes that its entries take. None once it has been found unusable.
    pub(super) fn length(&self) -> Option<usize> {
        match self {
            TableData::Stored { file, entries } => entries.get().is_none_or(Result::is_ok).then_some(file.length),
            TableData::Computed(entries) => Some(entries.len()),
        }
    }

    /// Reads the whole file for its checksum, and keeps none of it. A failure is remembered, unless it is in memory.
    pub(super) fn scan(&self) -> Result<(), TableError> {
        match self {
            TableData::Stored { file, entries } => {
                file.read(|_| ()).inspect_err(|error| drop(entries.set(Err(error.clone()))))
            }
            TableData::Computed(_) => Ok(()),
        }
    }

    /// The first call reads the whole file. Every later one gives the same answer, whatever becomes of the file.
    pub(super) fn entries(&self) -> Result<&[u8], &TableError> {
        match self {
            TableData::Stored { file, entries } => {
                entries.get_or_init(|| file.load().inspect_err(|error| tracing::error!("{error}"))).as_deref()
            }
            TableData::Computed(entries) => Ok(entries),
        }
    }
}

impl OpenFile {
    fn new(path: PathBuf, mut file: File, table: &dyn TableFile) -> Result<OpenFile, TableError> {
        let size = file.metadata().map_err(|error| unreadable(&path, error))?.len() as usize;
        let mut found = [0; HEADER];
        file.read_exact(&mut found[..size.min(HEADER)]).map_err(|error| unreadable(&path, error))?;
        let length = size.saturating_sub(HEADER);
        let expected = header(table, length, 0);
        let differs = |field: Range<usize>| found[field.clone()] != expected[field];
        let cause = if size < HEADER || differs(MAGIC) {
            "the table is damaged: it has no header"
        } else if differs(VERSION) {
            "the table is in another version's format"
        } else if differs(NAME) {
            "the table is damaged: its header names another table"
        } else if differs(LENGTH) || !table.can_have_length(length) {
            "the table is damaged: its length is wrong"
        } else {
            return Ok(OpenFile { path, file: Mutex::new(file), header: found, length });
        };
        Err(TableError::unusable(&path, cause))
    }

    fn load(&self) -> Result<Vec<u8>, TableError> {
        let mut entries = Vec::new();
        entries.try_reserve_exact(self.length).map_err(|error| unreadable(&self.path, error))?;
        self.read(|chunk| entries.extend_from_slice(chunk))?;
        Ok(entries)
    }

    /// Passes the entries to `take`, in order. They are sound only if this succeeds.
    fn read(&self, take: impl FnMut(&[u8])) -> Result<(), TableError> {
        let changed = || TableError::new(&self.path, "the table has changed since it was opened");
        match self.read_header_and_checksum(take) {
            Ok((header, _)) if header != self.header => Err(changed()),
            Ok((header, checksum)) if header[CHECKSUM] == checksum.to_le_bytes() => Ok(()),
            Ok(_) => Err(TableError::unusable(&self.path, "the table is damaged: its checksum is wrong")),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(changed()),
            Err(error) => Err(unreadable(&self.path, error)),
        }
    }

    fn read_header_and_checksum(&self, mut take: impl FnMut(&[u8])) -> io::Result<([u8; HEADER], u32)> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut header = [0; HEADER];
        file.rewind()?;
        file.read_exact(&mut header)?;
        let mut checksum = crc32fast::Hasher::new();
        let mut buffer = vec![0; CHUNK];
        for start in (0..self.length).step_by(CHUNK) {
            let chunk = &mut buffer[..CHUNK.min(self.length - start)];
            file.read_exact(chunk)?;
            checksum.update(chunk);
            take(chunk);
        }
        Ok((header, checksum.finalize()))
    }
}

fn unreadable(path: &Path, cause: impl fmt::Display) -> TableError {
    TableError::new(path, format!("can't read the table: {cause}"))
}
