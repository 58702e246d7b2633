//! The file beside a SQLite database that keeps a second server off it. SQLite's own locks come and go with each
//! transaction, and closing a second handle on its file would drop them.

use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
};

use anyhow::{bail, ensure};

use crate::support::files::private_file;

pub(super) struct LockFile(File);

impl LockFile {
    pub(super) fn take(database: &Path) -> anyhow::Result<LockFile> {
        ensure!(!database.is_dir(), "it is a folder");
        // Windows can't lock a file that is open only for appending.
        let file = private_file().create(true).truncate(false).open(lock_path(database))?;
        match file.try_lock() {
            Ok(()) => Ok(LockFile(file)),
            Err(TryLockError::WouldBlock) => {
                bail!("another server is using it: stop that one first (two servers can share only Postgres)")
            }
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// Closing the file is not enough: a child process shares the lock from its fork until its exec.
    pub(super) fn release(&self) {
        self.0.unlock().ok();
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        self.release();
    }
}

pub(super) fn is_being_served(database: &Path) -> bool {
    File::open(lock_path(database)).is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

pub(super) fn lock_path(database: &Path) -> PathBuf {
    database.canonicalize().unwrap_or_else(|_| database.to_owned()).with_added_extension("lock")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_its_handle_does_not_keep_a_dropped_lock() {
        let folder = tempfile::tempdir().unwrap();
        let database = folder.path().join("games.db");
        let lock = LockFile::take(&database).unwrap();
        let _as_in_a_forked_child = lock.0.try_clone().unwrap();
        assert!(LockFile::take(&database).is_err());
        drop(lock);
        LockFile::take(&database).unwrap();
    }
}
