//! The backup that comes before a migration of SQLite.

use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use sqlx::sqlite::SqliteConnectOptions;

use super::{
    draft::Draft,
    sqlite_file::{Damage, SqliteFile, empty_the_log_of, verify},
};
use crate::{
    store::db::sqlite_format::Format,
    support::files::{copy_privately, give_to_owner_of, in_background, rename_durably},
};

/// Returns the backup, if the database is of an older format. Call it before any other connection is open.
pub(in crate::store::db) async fn back_up_if_older(options: &SqliteConnectOptions) -> anyhow::Result<Option<PathBuf>> {
    let mut database = SqliteFile::open(options).await?;
    let format = database.format().await;
    if database.close_after(format).await? != Format::Older {
        return Ok(None);
    }
    let backup = back_up(&std::path::absolute(options.get_filename())?).await;
    backup.map(Some).context("it is not upgraded, because it can't be backed up first")
}

async fn back_up(database: &Path) -> anyhow::Result<PathBuf> {
    let draft = match copy_contents(database).await {
        // It must still be upgraded, since only then can it be repaired.
        Err(error) if error.is::<Damage>() => copy_bytes(database).await?,
        copied => copied?,
    };
    let database = database.to_owned();
    let name_it = move || {
        // Named by its content, so that an upgrade which keeps failing leaves one copy, and replaces no other.
        let backup = database.with_added_extension(format!("before-upgrade-{:08x}", checksum(&draft.path())?));
        give_to_owner_of(&database, &draft.path());
        rename_durably(&draft.path(), &backup).map(|()| backup)
    };
    Ok(in_background(name_it).await?)
}

async fn copy_contents(database: &Path) -> anyhow::Result<Draft> {
    let draft = Draft::beside(database).await?;
    let mut file = SqliteFile::at(database).await?;
    let copied = file.copy_into(&draft).await;
    file.close_after(copied).await?;
    verify(&draft).await.map(|()| draft)
}

/// Damage and all.
async fn copy_bytes(database: &Path) -> anyhow::Result<Draft> {
    ensure!(empty_the_log_of(database).await?, "another program is using it");
    let draft = Draft::beside(database).await?;
    let from = database.to_owned();
    let to = draft.path();
    let copy = move || {
        copy_privately(&from, &to)?;
        Ok(checksum(&from)? == checksum(&to)?)
    };
    let is_same = in_background(copy).await.with_context(|| draft.cant_write())?;
    ensure!(is_same, "it changed while it was copied: stop whatever is using it");
    Ok(draft)
}

fn checksum(path: &Path) -> io::Result<u32> {
    let mut file = BufReader::new(File::open(path)?);
    let mut sum = crc32fast::Hasher::new();
    while let chunk @ [_, ..] = file.fill_buf()? {
        sum.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(sum.finalize())
}
