//! Taking and restoring backups. On either database, a backup is one SQLite file.

mod before_upgrade;
mod draft;
mod from_postgres;
mod restore;
mod restore_postgres;
mod restore_sqlite;
mod sqlite_file;
mod take;

pub(super) use self::before_upgrade::back_up_if_older;
pub(crate) use self::{draft::Draft, restore::Restore};
