//! Online backup of a SQLite database.

use std::{fmt::Display, fs, path::Path};

use anyhow::{Context, anyhow, bail, ensure};

use super::{error::StoreError, handle::Store, pools::Pools};

impl Store {
    /// Copies a SQLite database as it stands at one moment, while the server goes on writing to it.
    pub(crate) async fn back_up(&self, to: &Path) -> anyhow::Result<()> {
        let Pools::Sqlite { readers, .. } = self.pools() else { unreachable!("only SQLite opens for a backup") };
        ensure!(!to.exists(), "{} already exists", to.display());
        // A copy that was cut short must never have the name of a backup.
        let partial = to.with_added_extension("partial");
        fs::remove_file(&partial).ok();
        let name = partial.to_str().context("the backup's name is not UTF-8")?;
        let unwritten = |error: &dyn Display| anyhow!("can't write {}: {error}", to.display());
        let write = async {
            match sqlx::query("VACUUM INTO $1").bind(name).execute(readers).await.map_err(StoreError::from) {
                Err(error) if error.is_damaged_page() => {
                    bail!("the database has a damaged page: stop the server, copy its files, and run `melonpit check`")
                }
                copied => copied.map_err(|error| unwritten(&error))?,
            };
            // Windows syncs only a handle that may write.
            let synced = fs::File::options().write(true).open(&partial).and_then(|file| file.sync_all());
            synced.and_then(|()| fs::rename(&partial, to)).map_err(|error| unwritten(&error))
        };
        write.await.inspect_err(|_| drop(fs::remove_file(&partial)))
    }
}
