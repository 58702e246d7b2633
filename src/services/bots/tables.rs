//! What a server does about tables that are missing or damaged.

use std::path::Path;

use crate::engine::{TableError, Tables};

/// Returns at once. A table that is damaged is named in the log and left out, since games can go on without it.
pub(crate) fn open_tables(dir: &Path) -> Tables {
    let refuse = |error: TableError| tracing::error!("{error}");
    let (tables, unusable) = Tables::open_usable(dir);
    unusable.into_iter().for_each(refuse);
    if !tables.is_complete() {
        tracing::info!(
            "bots and analysis will search where they could know: for perfect play, run \
                 `melonpit tables build --tables {}` and restart",
            dir.display()
        );
    }
    let checked = tables.clone();
    tokio::task::spawn_blocking(move || checked.damage().for_each(refuse));
    tables
}
