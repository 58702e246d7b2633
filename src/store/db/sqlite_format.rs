//! Which migrations a SQLite file has had.

use anyhow::ensure;
use sqlx::{SqliteConnection, migrate::MigrateError};

use super::{
    error::{migration_failure, one_line},
    migrations::SQLITE_MIGRATIONS,
};

#[derive(PartialEq)]
pub(super) enum Format {
    /// The file is new, or another program's.
    None,
    Older,
    Current,
}

/// Refuses what a migration would, and changes nothing.
pub(super) async fn format_of(connection: &mut SqliteConnection) -> anyhow::Result<Format> {
    let table = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'");
    if table.fetch_optional(&mut *connection).await.map_err(one_line)?.is_none() {
        return Ok(Format::None);
    }
    let applied = sqlx::query_as("SELECT version, checksum FROM _sqlx_migrations ORDER BY version");
    let applied: Vec<(i64, Vec<u8>)> = applied.fetch_all(connection).await.map_err(one_line)?;
    for (version, checksum) in &applied {
        let known = SQLITE_MIGRATIONS.iter().find(|migration| migration.version == *version);
        let known = known.ok_or_else(|| migration_failure(MigrateError::VersionMissing(*version)))?;
        ensure!(known.checksum[..] == checksum[..], migration_failure(MigrateError::VersionMismatch(*version)));
    }
    Ok(match applied.len() {
        0 => Format::None,
        count if count < SQLITE_MIGRATIONS.iter().len() => Format::Older,
        _ => Format::Current,
    })
}
