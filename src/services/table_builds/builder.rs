//! The one task that serves the requests for tables, a table at a time.

use std::{ops::ControlFlow, sync::Arc, time::Instant};

use anyhow::{Context, ensure};
use tokio_util::sync::CancellationToken;

use super::{
    folder::Folder,
    resources::check_disk_and_memory,
    service::{Needed, TableBuilds},
    threads::{at_low_priority, threads_for_computing},
};
use crate::{
    engine::{
        catalog,
        tables::{TableSpec, TableWriter},
    },
    support::metrics::Metrics,
};

pub(super) struct Builder {
    pub builds: Arc<TableBuilds>,
    pub folder: Folder,
    pub metrics: Metrics,
}

impl Builder {
    /// Dropping this ends a build, and releases the folder's lock.
    pub(super) async fn run(mut self) {
        loop {
            let request = self.builds.next_request().await;
            self.pick_up(&request.needed).await;
            while let Some(place) = self.builds.next_to_build(&request.needed) {
                self.metrics.table_builds.is_running.set(1);
                let outcome = self.provide(&request.needed, place).await;
                self.note(&*request.needed[place], outcome);
                self.metrics.table_builds.is_running.set(0);
            }
            request.served.cancel();
        }
    }

    async fn pick_up(&mut self, needed: &Needed) {
        if let Err(error) = self.folder.pick_up(needed).await {
            tracing::error!("can't look for new tables: {error:#}");
        }
        self.builds.arrivals.send_replace(());
    }

    /// Builds the table at `place`, unless another process gets there first or an earlier one turns out to be damaged.
    async fn provide(&mut self, needed: &Needed, place: usize) -> anyhow::Result<()> {
        let began = Instant::now();
        let builds = self.builds.clone();
        let earlier = needed.clone();
        at_low_priority(1, move || prepare(&builds, &earlier[..place])).await?;
        loop {
            let writer = self.folder.lock().await;
            self.pick_up(needed).await;
            if self.builds.next_to_build(needed) != Some(place) {
                return Ok(());
            }
            if let Some(writer) = writer? {
                return self.build(writer, needed, place).await;
            }
            let dir = self.folder.dir.display();
            ensure!(began.elapsed() < TableWriter::LONGEST_WAIT, "another build has kept {dir} locked for too long");
            tokio::time::sleep(TableWriter::TRY_EVERY).await;
        }
    }

    async fn build(&self, writer: TableWriter, needed: &Needed, place: usize) -> anyhow::Result<()> {
        let began = Instant::now();
        let stopping = CancellationToken::new();
        let _stop_on_drop = stopping.clone().drop_guard();
        let builds = self.builds.clone();
        let tables = needed.clone();
        let dir = self.folder.dir.clone();
        let compute = move || {
            let table = &*tables[place];
            let limits = builds.limits.context("builds are off")?;
            check_disk_and_memory(&dir, table.length(limits).context("the limits leave it out")?)?;
            let on_progress = |share| {
                *builds.under_way.lock() = Some((table.id(), share));
                if stopping.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            table.compute(limits, &builds.tables, &on_progress).context("the server is stopping")
        };
        // The lock stays with this task meanwhile, so a server that stops releases it at once.
        let entries = at_low_priority(threads_for_computing(), compute).await??;

        let builds = self.builds.clone();
        let tables = needed.clone();
        let dir = self.folder.dir.clone();
        let save = move || {
            writer.save(&*tables[place], entries)?;
            builds.tables.add_larger_file(&dir, &*tables[place])
        };
        at_low_priority(1, save).await??;
        ensure!(self.builds.next_to_build(needed) != Some(place), "its file is gone");
        tracing::info!("built the table {} in {:.1} s", needed[place], began.elapsed().as_secs_f64());
        self.metrics.table_builds.built.inc();
        Ok(())
    }

    fn note(&self, table: &dyn TableSpec, outcome: anyhow::Result<()>) {
        *self.builds.under_way.lock() = None;
        self.builds.arrivals.send_replace(());
        let Err(error) = outcome else { return self.builds.pauses.lock().forget(table.id()) };
        let cause = format!("{table}: {error:#}");
        self.metrics.table_builds.failed.inc();
        self.metrics.incidents.failed_table_builds.record_about(&cause);
        if self.builds.pauses.lock().is_first_failure(table.id()) {
            tracing::warn!("can't build the table {cause}; until it is built, bots and analysis search instead");
        }
        self.builds.pauses.lock().begin(table.id(), Instant::now());
    }
}

/// Works out the tables' lengths, and reads those that a build rests on. That finds any that are damaged.
fn prepare(builds: &TableBuilds, earlier: &[Box<dyn TableSpec>]) {
    let length = |table: Box<dyn TableSpec>| Some((table.id(), table.length(builds.limits?)?));
    builds.lengths.get_or_init(|| catalog::all_tables().filter_map(length).collect());
    for table in earlier {
        builds.tables.get(table.id());
    }
}
