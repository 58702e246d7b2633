//! Replacing a SQLite database's file. At every step its path holds a whole database: the old one, or the new.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};

use super::{draft::Draft, sqlite_file::empty_the_log_of};
use crate::{
    store::db::lock_file::{LockFile, lock_path},
    support::{
        files::{
            copy_privately, create_private_folder, folder_of, give_to_owner_of, rename_durably, sync_file,
            sync_folder_of, with_suffix,
        },
        time::system_now,
    },
};

/// The files beside a database that may hold a part of it.
pub(super) const COMPANIONS: [&str; 2] = ["-wal", "-journal"];

/// A database's path, on which no server can start. There need be no file at it.
pub(super) struct SqliteTarget {
    pub path: PathBuf,
    _lock: LockFile,
}

impl SqliteTarget {
    pub(super) fn lock(path: &Path, backup: &Path) -> anyhow::Result<SqliteTarget> {
        ensure!(path.canonicalize().ok() != Some(backup.canonicalize()?), "it is the very file to be restored");
        let path = if path.is_symlink() { path.canonicalize().context("it is a broken link")? } else { path.into() };
        create_private_folder(folder_of(&path))?;
        let target = SqliteTarget { _lock: LockFile::take(&path)?, path };
        target.give_to_host(&lock_path(&target.path));
        Ok(target)
    }

    fn give_to_host(&self, file: &Path) {
        give_to_owner_of(if self.path.exists() { &self.path } else { folder_of(&self.path) }, file);
    }

    /// Returns where the old database is now.
    pub(super) async fn replace_with(&self, draft: &Draft) -> anyhow::Result<Option<PathBuf>> {
        ensure!(empty_the_log_of(&draft.path()).await?, "the backup's copy is still in use");
        sync_file(&draft.path())?;
        self.give_to_host(&draft.path());
        let kept = self.keep().await?;
        // SQLite would apply these to the new file.
        for suffix in COMPANIONS.into_iter().chain(["-shm"]) {
            match fs::remove_file(with_suffix(&self.path, suffix)) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                removed => removed?,
            }
        }
        sync_folder_of(&self.path);
        rename_durably(&draft.path(), &self.path)?;
        Ok(kept)
    }

    /// Copies what is at the path, however damaged it is. Afterwards the old file no longer needs its companions.
    async fn keep(&self) -> anyhow::Result<Option<PathBuf>> {
        let kept = self.path.with_added_extension(format!("replaced-{}", system_now()));
        // First, because SQLite deletes those that it can't use.
        let mut kept_companions = Vec::new();
        for suffix in COMPANIONS {
            let companion = with_suffix(&self.path, suffix);
            let copy = with_suffix(&kept, suffix);
            if has_content(&companion) {
                self.copy(&companion, &copy).await?;
                kept_companions.push(copy);
            }
        }
        if !has_content(&self.path) {
            return Ok(kept_companions.pop());
        }
        // If SQLite can't read it, its files are kept as they are.
        if let Ok(is_emptied) = empty_the_log_of(&self.path).await {
            kept_companions.iter().try_for_each(fs::remove_file)?;
            // The last connection to close deletes the log.
            let is_unused = is_emptied && !with_suffix(&self.path, "-wal").exists();
            ensure!(is_unused, "another program has it open: stop that first");
        }
        self.copy(&self.path, &kept).await?;
        Ok(Some(kept))
    }

    async fn copy(&self, from: &Path, to: &Path) -> anyhow::Result<()> {
        let draft = Draft::beside(&self.path).await?;
        let copy = || {
            copy_privately(from, &draft.path())?;
            self.give_to_host(&draft.path());
            rename_durably(&draft.path(), to)
        };
        copy().with_context(|| format!("can't keep a copy of {}", from.display()))
    }
}

fn has_content(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() > 0)
}
