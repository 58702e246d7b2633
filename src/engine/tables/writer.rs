use std::{
    fs::{self, File, TryLockError},
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    TableError, TableFile,
    file::{header, path_of},
};

const DRAFT: &str = ".draft";

/// A directory that nothing else writes tables to, until this is dropped.
pub(crate) struct TableWriter {
    dir: PathBuf,
    lock: File,
}

impl TableWriter {
    /// While another build has the directory: how often to try again, and for how long.
    pub(crate) const TRY_EVERY: Duration = Duration::from_millis(250);
    pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(120);

    /// None while another build is writing there.
    pub(crate) fn open(dir: &Path) -> Result<Option<TableWriter>, TableError> {
        let unwritable = |error| TableError::new(dir, format!("can't write tables here: {error}"));
        let lock = fs::create_dir_all(dir).and_then(|()| File::create(dir.join(".lock"))).map_err(unwritable)?;
        match lock.try_lock() {
            Ok(()) => {
                // A build that was killed may have left it, and it takes up room.
                fs::remove_file(dir.join(DRAFT)).ok();
                Ok(Some(TableWriter { dir: dir.to_owned(), lock }))
            }
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(unwritable(error)),
        }
    }

    /// Readers, and a crash, leave or find the old file or the new one, never a part.
    pub(crate) fn save(&self, table: &dyn TableFile, entries: Vec<u8>) -> Result<(), TableError> {
        let path = path_of(&self.dir, table);
        let draft = self.dir.join(DRAFT);
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(&header(table, entries.len(), crc32fast::hash(&entries)))?;
            file.write_all(&entries)?;
            file.sync_all()?;
            fs::rename(&draft, &path)
        };
        write().map_err(|error| {
            // On a full disk the draft would keep the last of the space.
            fs::remove_file(&draft).ok();
            TableError::new(&path, format!("can't write the table: {error}"))
        })
    }
}

impl Drop for TableWriter {
    /// Closing the file is not enough: a child process shares the lock from its fork until its exec.
    fn drop(&mut self) {
        self.lock.unlock().ok();
    }
}
