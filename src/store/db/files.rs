//! The files of an open SQLite database. SQLite goes on writing to one that was deleted or replaced, and says nothing.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use anyhow::Context;

use super::lock_file::{LockFile, lock_path};
use crate::support::files::{make_private_if_public, with_suffix};

pub(super) struct SqliteFiles {
    pub database: OpenedFile,
    /// The write-ahead log and its index.
    companions: [OpenedFile; 2],
    pub lock: Option<LockFile>,
}

impl SqliteFiles {
    /// Call it while the database is open, since only then do all three exist.
    pub(super) fn identify(path: &Path, lock: Option<LockFile>) -> anyhow::Result<SqliteFiles> {
        let database = OpenedFile::at(std::path::absolute(path)?)?;
        // SQLite follows links, and keeps these beside the real file.
        let real_path = path.canonicalize()?;
        let companion = |suffix| OpenedFile::at(with_suffix(&real_path, suffix));
        Ok(SqliteFiles { database, companions: [companion("-wal")?, companion("-shm")?], lock })
    }

    /// Release 0.1.0 let every user of the machine read them.
    pub(super) fn make_private(&self) {
        let database = &self.database.path;
        match make_private_if_public(database) {
            Ok(false) => return,
            Ok(true) => tracing::info!("{} holds secrets, and now only its owner can read it", database.display()),
            Err(error) => tracing::warn!(%error, "every user of this machine can read {}", database.display()),
        }
        for path in self.companions.iter().map(|companion| &companion.path).chain([&lock_path(database)]) {
            make_private_if_public(path).ok();
        }
    }

    /// What has become of the first file that is no longer at its path.
    pub(super) fn first_loss(&self) -> Option<String> {
        self.database.loss().or_else(|| self.companions.iter().find_map(OpenedFile::loss))
    }
}

pub(super) struct OpenedFile {
    pub path: PathBuf,
    id: FileId,
}

impl OpenedFile {
    fn at(path: PathBuf) -> anyhow::Result<OpenedFile> {
        let id = file_id(&path).with_context(|| format!("SQLite didn't create {}", path.display()))?;
        Ok(OpenedFile { path, id })
    }

    /// What has become of it, if its path no longer leads to it.
    pub(super) fn loss(&self) -> Option<String> {
        let fate = match file_id(&self.path).map_err(|error| error.kind()) {
            Ok(id) if id != self.id => "replaced",
            Err(ErrorKind::NotFound | ErrorKind::NotADirectory) => "deleted or moved",
            // Any other error doesn't show that the file is gone.
            _ => return None,
        };
        Some(format!("the database file {} was {fate}", self.path.display()))
    }
}

/// The device and the inode. None on Windows, where SQLite's open files can't be deleted or replaced.
type FileId = Option<(u64, u64)>;

/// It must not open the file: closing any handle on it would drop SQLite's locks.
#[cfg(unix)]
fn file_id(path: &Path) -> io::Result<FileId> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).map(|file| Some((file.dev(), file.ino())))
}

#[cfg(not(unix))]
fn file_id(path: &Path) -> io::Result<FileId> {
    fs::metadata(path).map(|_| None)
}
