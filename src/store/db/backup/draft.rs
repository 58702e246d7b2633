//! Where a backup is written and checked before it gets its name.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::Context;
use uuid::Uuid;

use crate::support::files::{create_private_folder, folder_of, in_background, private_file, with_suffix};

const MARK: &str = ".draft-";

/// A file in a private folder of its own, which also holds what SQLite puts beside it. Dropping it removes the folder.
pub(crate) struct Draft {
    folder: PathBuf,
}

impl Draft {
    /// An empty one, named after `stem`. It removes any that a crash has left there, so only one may be in use.
    pub(super) async fn beside(stem: &Path) -> anyhow::Result<Draft> {
        // SQLite would read a relative name that begins with `file:` as a URI.
        let stem = std::path::absolute(stem)?;
        let folder = folder_of(&stem).to_owned();
        let created = in_background(move || Draft::create(&stem)).await;
        created.with_context(|| format!("can't write in {}", folder.display()))
    }

    fn create(stem: &Path) -> io::Result<Draft> {
        let prefix = format!("{}{MARK}", stem.file_name().unwrap_or_default().display());
        for entry in fs::read_dir(folder_of(stem))?.flatten() {
            let name = entry.file_name();
            if name.to_string_lossy().strip_prefix(&prefix).is_some_and(|id| id.parse::<Uuid>().is_ok()) {
                fs::remove_dir_all(entry.path()).ok();
            }
        }
        let draft = Draft { folder: with_suffix(stem, &format!("{MARK}{}", Uuid::new_v4().simple())) };
        create_private_folder(&draft.folder)?;
        private_file().create_new(true).open(draft.path())?;
        Ok(draft)
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.folder.join("draft.db")
    }

    /// The folder that the host knows of.
    pub(super) fn place(&self) -> &Path {
        folder_of(&self.folder)
    }

    /// For an error's message.
    pub(super) fn cant_write(&self) -> String {
        format!("can't write in {}", self.place().display())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}
