//! Online backup of a SQLite database.

use std::{fs, io, path::Path};

use anyhow::{Context, bail, ensure};

use super::{handle::Store, pools::Pools};

impl Store {
    /// Copies a SQLite database as it stands at one moment, while the server goes on writing to it.
    pub(crate) async fn back_up(&self, to: &Path) -> anyhow::Result<()> {
        let Pools::Sqlite { readers, .. } = self.pools() else { bail!("this is Postgres: back it up with pg_dump") };
        ensure!(!to.exists(), "{} already exists", to.display());
        // A copy that was cut short must never have the name of a backup.
        let partial = to.with_added_extension("partial");
        fs::remove_file(&partial).ok();
        let name = partial.to_str().context("the backup's name is not UTF-8")?;
        let write = async {
            sqlx::query("VACUUM INTO $1").bind(name).execute(readers).await.map_err(io::Error::other)?;
            fs::File::open(&partial)?.sync_all()?;
            fs::rename(&partial, to)
        };
        if let Err(error) = write.await {
            fs::remove_file(&partial).ok();
            bail!("can't write {}: {error}", to.display());
        }
        Ok(())
    }
}
