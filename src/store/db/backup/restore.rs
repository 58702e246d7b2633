//! Putting a backup in a database's place. All the work is done on a draft, so the backup itself is only read.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use jiff::Timestamp;
use sqlx::sqlite::SqliteConnectOptions;

use super::{
    draft::Draft,
    from_postgres::draft_stem,
    restore_postgres,
    restore_sqlite::{COMPANIONS, SqliteTarget},
    sqlite_file::SqliteFile,
};
use crate::{
    store::db::{
        handle::Store,
        location::Location,
        lock_file::is_being_served,
        postgres::connect_options,
        sqlite::{self, Role},
        sqlite_format::Format,
    },
    support::files::{copy_privately, with_suffix},
};

const SQLITE_HEADER: &[u8] = b"SQLite format 3\0";
const PG_DUMP_HEADER: &[u8] = b"PGDMP";
const NOT_OURS: &str = "it is not a Melonpit database";

/// A backup that has passed SQLite's checks. The database is untouched until [`Restore::finish`].
pub(crate) struct Restore {
    /// The backup's content, in this program's format. What is written to it is restored too.
    pub copy: Store,
    draft: Draft,
    target: Target,
}

enum Target {
    Sqlite(SqliteTarget),
    Postgres { url: String },
}

pub(crate) struct Restored {
    pub place: String,
    /// Where the database that was there is now.
    pub replaced: Option<PathBuf>,
}

impl Restore {
    pub(crate) async fn prepare(backup: &Path, url: &str) -> anyhow::Result<Restore> {
        let cant_restore = || format!("can't restore {}", backup.display());
        let location = Location::of(url)?;
        check_header(backup).with_context(cant_restore)?;
        ensure!(!is_being_served(backup), "a server is using {}: stop it, or restore a backup of it", backup.display());
        let (target, stem) = match location {
            Location::Sqlite(options) => {
                let path = sqlite::path_of(&options);
                let target = SqliteTarget::lock(&path, backup);
                let target = target.with_context(|| format!("can't replace the database {}", path.display()))?;
                let stem = target.path.clone();
                (Target::Sqlite(target), stem)
            }
            Location::Postgres => (Target::Postgres { url: url.to_owned() }, draft_stem(&connect_options(url)?)),
        };
        // Apart from the drafts of a running server's backups.
        let draft = Draft::beside(&stem.with_added_extension("restore")).await?;
        let copy = open_checked_copy(backup, &draft).await.with_context(cant_restore)?;
        Ok(Restore { copy, draft, target })
    }

    /// When a server last ran on what the backup holds.
    pub(crate) async fn last_served_at(&self) -> Option<Timestamp> {
        let (reading, _) = self.copy.read_clock("").await.ok()?;
        Some(self.copy.calendar().timestamp(reading.last_heartbeat?))
    }

    /// If this is cut short, the database is either as it was or wholly restored.
    pub(crate) async fn finish(self) -> anyhow::Result<Restored> {
        match &self.target {
            Target::Sqlite(target) => {
                self.copy.close().await;
                let place = target.path.display().to_string();
                let replaced = target.replace_with(&self.draft).await;
                Ok(Restored {
                    replaced: replaced.with_context(|| format!("can't replace the database {place}"))?,
                    place,
                })
            }
            Target::Postgres { url } => {
                let unmigrated = Store::open(url, Role::Backup).await?;
                let place = unmigrated.place();
                let replace = async {
                    restore_postgres::check_no_heartbeat(&unmigrated).await?;
                    restore_postgres::replace(&Store::open(url, Role::Command).await?, &self.copy).await
                };
                let replaced = replace.await;
                self.copy.close().await;
                Ok(Restored { replaced: replaced.with_context(|| format!("can't restore into {place}"))?, place })
            }
        }
    }
}

fn check_header(backup: &Path) -> anyhow::Result<()> {
    ensure!(!backup.is_dir(), "it is a folder: name one of its files");
    let mut header = Vec::new();
    File::open(backup)?.take(SQLITE_HEADER.len() as u64).read_to_end(&mut header)?;
    ensure!(!header.starts_with(PG_DUMP_HEADER), "pg_dump wrote it, so restore it with pg_restore");
    ensure!(header == SQLITE_HEADER, NOT_OURS);
    Ok(())
}

async fn open_checked_copy(backup: &Path, draft: &Draft) -> anyhow::Result<Store> {
    let path = draft.path();
    copy_privately(backup, &path).with_context(|| draft.cant_write())?;
    // A database that was copied by hand may have its last commits beside it.
    let real_path = backup.canonicalize()?;
    for suffix in COMPANIONS.into_iter().filter(|suffix| with_suffix(&real_path, suffix).exists()) {
        let companion = with_suffix(&real_path, suffix);
        let copied = copy_privately(&companion, &with_suffix(&path, suffix));
        copied.with_context(|| format!("can't copy {}", companion.display()))?;
    }
    let mut file = SqliteFile::at(&path).await?;
    let checked = check(&mut file).await;
    file.close_after(checked).await?;
    let copy = sqlite::open(SqliteConnectOptions::new().filename(path), Role::Restore).await?;
    copy.set_starting_time().await?;
    Ok(copy)
}

async fn check(file: &mut SqliteFile) -> anyhow::Result<()> {
    file.check_integrity().await?;
    ensure!(file.format().await? != Format::None, NOT_OURS);
    Ok(())
}
