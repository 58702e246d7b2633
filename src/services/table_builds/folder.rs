//! The folder of tables, which other processes may write to.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::{service::Needed, threads::at_low_priority};
use crate::{
    engine::{
        TableError, Tables, catalog,
        tables::{TableId, TableSpec, TableWriter, path_of},
    },
    support::files::in_background,
};

/// A file's length, and when it was written.
type Stamp = (u64, SystemTime);

pub(super) struct Folder {
    pub dir: PathBuf,
    pub tables: Tables,
    /// Each file as it last was, so that a damaged one is read and logged once.
    seen: BTreeMap<TableId, Stamp>,
}

fn stamp(dir: &Path, table: &dyn TableSpec) -> Option<(TableId, Stamp)> {
    let file = fs::metadata(path_of(dir, table)).ok()?;
    Some((table.id(), (file.len(), file.modified().ok()?)))
}

fn log(error: TableError) {
    tracing::error!("{error}");
}

impl Folder {
    /// Returns at once. A table that is damaged is named in the log and left out, since games can go on without it.
    pub(super) fn open(dir: &Path) -> Folder {
        let seen = catalog::all_tables().filter_map(|table| stamp(dir, &*table)).collect();
        let (tables, unusable) = Tables::open_usable(dir);
        unusable.into_iter().for_each(log);
        let checked = tables.clone();
        tokio::task::spawn_blocking(move || checked.damage().for_each(log));
        Folder { dir: dir.to_owned(), tables, seen }
    }

    /// Reads those of the files that are new or have changed, if they hold more than is here.
    pub(super) async fn pick_up(&mut self, needed: &Needed) -> anyhow::Result<()> {
        let dir = self.dir.clone();
        let specs = needed.clone();
        let look = move || Ok(BTreeMap::from_iter(specs.iter().filter_map(|table| stamp(&dir, &**table))));
        let mut changed = in_background(look).await?;
        changed.retain(|id, stamp| self.seen.insert(*id, *stamp) != Some(*stamp));
        if changed.is_empty() {
            return Ok(());
        }
        let dir = self.dir.clone();
        let specs = needed.clone();
        let tables = self.tables.clone();
        let read = move || {
            let changed = specs.iter().filter(|table| changed.contains_key(&table.id()));
            changed.filter_map(|table| tables.add_larger_file(&dir, &**table).err()).for_each(log);
        };
        at_low_priority(1, read).await
    }

    /// None while another process is writing here.
    pub(super) async fn lock(&self) -> io::Result<Option<TableWriter>> {
        let dir = self.dir.clone();
        in_background(move || TableWriter::open(&dir).map_err(io::Error::other)).await
    }
}
