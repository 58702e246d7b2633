//! Where the tables are, and what a server does about those that are missing or damaged.

use std::path::PathBuf;

use crate::engine::{TableError, Tables};

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct TableOptions {
    /// The directory of the solver's tables
    #[arg(long = "tables", env = "MELONPIT_TABLES", default_value = "melonpit-tables", value_name = "DIR")]
    pub dir: PathBuf,
}

impl TableOptions {
    /// Returns at once. A table that is damaged is named in the log and left out, since games can go on without it.
    pub(crate) fn open_for_serving(&self) -> Tables {
        let refuse = |error: TableError| tracing::error!("{error}");
        let (tables, unusable) = Tables::open_usable(&self.dir);
        unusable.into_iter().for_each(refuse);
        if !tables.is_complete() {
            tracing::info!(
                "bots and analysis will search where they could know: for perfect play, run \
                 `melonpit tables build --tables {}` and restart",
                self.dir.display()
            );
        }
        let checked = tables.clone();
        tokio::task::spawn_blocking(move || checked.damage().for_each(refuse));
        tables
    }
}
