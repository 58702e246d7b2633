//! The solver's tables, which the server builds when a game first needs them.

mod builder;
mod folder;
mod pauses;
mod resources;
mod service;
mod threads;

use std::{path::Path, sync::Arc};

pub(crate) use service::TableBuilds;

use self::{builder::Builder, folder::Folder};
use crate::{
    config::TableBuildOptions,
    engine::tables::TableLimits,
    support::{background::BackgroundTasks, metrics::Metrics},
};

impl TableBuilds {
    /// Returns at once, having read only the files' headers.
    pub(crate) fn start(
        dir: &Path,
        options: TableBuildOptions,
        metrics: &Metrics,
        tasks: &mut BackgroundTasks,
    ) -> Arc<TableBuilds> {
        let folder = Folder::open(dir);
        if !folder.tables.is_complete() {
            log_missing_tables(dir, options);
        }
        let limits = TableLimits { pieces: options.table_pieces, seeds: options.table_seeds.into() };
        let builds = Arc::new(TableBuilds::new(folder.tables.clone(), (!options.no_table_builds).then_some(limits)));
        tasks.spawn("table builds", Builder { builds: builds.clone(), folder, metrics: metrics.clone() }.run());
        builds
    }
}

fn log_missing_tables(dir: &Path, options: TableBuildOptions) {
    let dir = dir.display();
    if options.no_table_builds {
        tracing::info!(
            "bots and analysis will search where they could know: for perfect play, run \
             `melonpit tables build --tables {dir}`"
        );
    } else {
        tracing::info!("the solver's tables will be built in {dir}, each when a game first needs it");
    }
}
