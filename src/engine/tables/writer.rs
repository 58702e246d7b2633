use std::{
    fs::{self, File, TryLockError},
    io::Write,
    path::{Path, PathBuf},
};

use super::{
    TableError, TableFile, Tables,
    file::{TableData, header, path_of},
};

/// A directory that this process alone writes tables to.
pub(crate) struct TableWriter {
    dir: PathBuf,
    /// Those loaded or saved so far.
    pub(crate) tables: Tables,
    _lock: File,
}

impl TableWriter {
    pub(crate) fn open(dir: &Path) -> Result<TableWriter, TableError> {
        let unwritable = |error| TableError::new(dir, format!("can't write tables here: {error}"));
        let lock = fs::create_dir_all(dir).and_then(|()| File::create(dir.join(".lock"))).map_err(unwritable)?;
        match lock.try_lock() {
            Ok(()) => Ok(TableWriter { dir: dir.to_owned(), tables: Tables::none(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(TableError::new(dir, "another build is writing tables here")),
            Err(TryLockError::Error(error)) => Err(unwritable(error)),
        }
    }

    /// Adds the table from its file, if there is one and it is sound.
    pub(crate) fn load(&mut self, table: &dyn TableFile) -> Result<(), TableError> {
        if let Some(data) = TableData::open(&self.dir, table)? {
            data.scan()?;
            self.tables.insert(table.id(), data);
        }
        Ok(())
    }

    /// Readers, and a crash, leave or find the old file or the new one, never a part.
    pub(crate) fn save(&mut self, table: &dyn TableFile, entries: &[u8]) -> Result<(), TableError> {
        let path = path_of(&self.dir, table);
        let draft = self.dir.join(".draft");
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(&header(table, entries.len(), crc32fast::hash(entries)))?;
            file.write_all(entries)?;
            file.sync_all()?;
            fs::rename(&draft, &path)
        };
        if let Err(error) = write() {
            // On a full disk the draft would keep the last of the space.
            fs::remove_file(&draft).ok();
            return Err(TableError::new(&path, format!("can't write the table: {error}")));
        }
        self.tables.add_file(&self.dir, table)
    }
}
