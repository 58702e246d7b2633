//! The folder of scheduled backups. It may hold anything else too: only a file with one of our exact names is ours.

use std::{cmp::Reverse, fs, io, path::PathBuf, time::Duration};

use anyhow::Context;
use jiff::Timestamp;
use tokio::time::timeout;

use super::placing::place;
use crate::{
    store::Draft,
    support::files::{create_private_folder, in_background},
    wire::Backup,
};

/// A network drive may never answer.
const LIST_WAIT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(super) struct Folder {
    pub path: PathBuf,
    /// The database's, which ends each name.
    pub tag: String,
}

/// Such as `melonpit-2026-12-31T02-57-08.123Z-1a2b3c4d.db`. Windows allows no colon.
pub(super) fn file_name(taken_at: Timestamp, tag: &str) -> String {
    format!("melonpit-{taken_at:.3}-{tag}.db").replace(':', "-")
}

fn date_in(name: &str, tag: &str) -> Option<Timestamp> {
    let (day, time) = name.strip_prefix("melonpit-")?.rsplit_once('-')?.0.split_once('T')?;
    let taken_at = format!("{day}T{}", time.replace('-', ":")).parse().ok()?;
    (file_name(taken_at, tag) == name).then_some(taken_at)
}

impl Folder {
    pub(super) async fn create(&self) -> anyhow::Result<()> {
        let path = self.path.clone();
        let created = in_background(move || create_private_folder(&path)).await;
        created.with_context(|| format!("can't make the folder {}", self.path.display()))
    }

    /// Newest first.
    pub(super) async fn list(&self) -> anyhow::Result<Vec<Backup>> {
        let folder = self.clone();
        let listed = timeout(LIST_WAIT, in_background(move || folder.read())).await;
        let listed = listed.unwrap_or_else(|late| Err(late.into()));
        listed.with_context(|| format!("can't read the folder {}", self.path.display()))
    }

    fn read(&self) -> io::Result<Vec<Backup>> {
        let as_backup = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let taken_at = date_in(&name, &self.tag)?;
            // This follows no link.
            let file = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some(Backup { name, taken_at, bytes: file.len() })
        };
        let mut backups = Vec::from_iter(fs::read_dir(&self.path)?.flatten().filter_map(as_backup));
        backups.sort_by_key(|backup| Reverse(backup.taken_at));
        Ok(backups)
    }

    /// Moves a verified backup in, and deletes the oldest of the others so that `kept` remain. Returns its name.
    pub(super) async fn add(&self, draft: Draft, taken_at: Timestamp, kept: u32) -> anyhow::Result<String> {
        let name = file_name(taken_at, &self.tag);
        let to = self.path.join(&name);
        let folder = self.clone();
        let add = move || {
            let older = folder.read()?;
            let mut surplus = older.iter().skip(kept as usize - 1).map(|backup| folder.path.join(&backup.name));
            let partial = folder.path.join(format!(".melonpit-{}.partial", folder.tag));
            place(&draft.path(), &to, surplus.next().as_deref(), &partial)?;
            for path in surplus {
                // As a failure it would be retried, and each retry would displace a good backup.
                if let Err(error) = fs::remove_file(&path) {
                    tracing::warn!(%error, "can't delete the old backup {}", path.display());
                }
            }
            Ok(())
        };
        in_background(add).await.with_context(|| format!("can't write in {}", self.path.display()))?;
        Ok(name)
    }
}
