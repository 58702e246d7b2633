//! `melonpit tables`.

use std::{
    io::Write,
    ops::ControlFlow,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::games;
use crate::{
    config::TableOptions,
    engine::{
        Tables, catalog,
        tables::{TableLimits, TableSpec, TableWriter},
    },
    rules::GameKind,
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Compute the tables that are missing or damaged, on all cores
    Build {
        #[command(flatten)]
        choice: Choice,
        /// The most pieces a side, in a game with pieces
        #[arg(long, default_value_t = TableLimits::DEFAULT.pieces, value_name = "COUNT", value_parser = value_parser!(u8).range(3..=6))]
        pieces: u8,
        /// The most seeds in the pits of a mancala endgame; each one more makes those tables half as large again
        #[arg(long, default_value_t = TableLimits::DEFAULT.seeds as u8, value_name = "COUNT")]
        #[arg(value_parser = value_parser!(u8).range(1..=TableLimits::MOST_SEEDS as i64))]
        seeds: u8,
    },
    /// Check every entry against its successors, and a sample against the rules; print what the tables hold
    Verify {
        #[command(flatten)]
        choice: Choice,
        /// Chooses the sample
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
}

#[derive(clap::Args)]
struct Choice {
    #[command(flatten)]
    tables: TableOptions,
    #[arg(long, help = format!("Only this game's tables: {}", games::names(has_tables)))]
    game: Option<GameKind>,
}

impl Choice {
    fn includes(&self, game: GameKind) -> bool {
        self.game.is_none_or(|chosen| chosen == game)
    }

    fn specs(&self) -> anyhow::Result<Vec<Box<dyn TableSpec>>> {
        let specs = Vec::from_iter(catalog::all_tables().filter(|spec| self.includes(spec.id().game)));
        ensure!(!specs.is_empty(), "only {} have tables", games::titles(has_tables));
        Ok(specs)
    }
}

fn has_tables(game: GameKind) -> bool {
    !catalog::tables_of(game).is_empty()
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    match args.action {
        Action::Build { choice, pieces, seeds } => build(&choice, TableLimits { pieces, seeds: seeds.into() }),
        Action::Verify { choice, seed } => verify(&choice, seed),
    }
}

/// A bar on a terminal, and a line for each table anywhere.
struct Progress(ProgressBar);

impl Progress {
    fn new(bytes: usize) -> Progress {
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {elapsed} {msg}").expect("it is well formed");
        let bar = ProgressBar::new(bytes as u64).with_style(style).with_finish(indicatif::ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(200));
        Progress(bar)
    }

    fn step(
        &self,
        table: &dyn TableSpec,
        bytes: usize,
        work: impl FnOnce() -> anyhow::Result<String>,
    ) -> anyhow::Result<()> {
        self.0.set_message(table.to_string());
        let report = work()?;
        self.0.inc(bytes as u64);
        Ok(self.0.suspend(|| {
            writeln!(std::io::stdout(), "{:<24}{:>7.1} MB  {report}", table.to_string(), bytes as f64 / 1e6)
        })?)
    }
}

/// A server may be building there just now.
fn wait_for_folder(dir: &Path) -> anyhow::Result<TableWriter> {
    if let Some(writer) = TableWriter::open(dir)? {
        return Ok(writer);
    }
    eprintln!("waiting for another build in {}", dir.display());
    let began = Instant::now();
    loop {
        std::thread::sleep(TableWriter::TRY_EVERY);
        if let Some(writer) = TableWriter::open(dir)? {
            return Ok(writer);
        }
        ensure!(began.elapsed() < TableWriter::LONGEST_WAIT, "{}: another build is writing tables here", dir.display());
    }
}

fn build(choice: &Choice, limits: TableLimits) -> anyhow::Result<()> {
    let specs = choice.specs()?;
    let wanted: Vec<(&dyn TableSpec, usize)> =
        specs.iter().filter_map(|spec| Some((&**spec, spec.length(limits)?))).collect();
    let dir = &choice.tables.dir;
    let writer = wait_for_folder(dir)?;
    let tables = Tables::awaiting_files();
    let began = Instant::now();
    let progress = Progress::new(wanted.iter().map(|(_, bytes)| bytes).sum());
    for (spec, bytes) in wanted {
        let began = Instant::now();
        let was_damaged = tables.add_file(dir, spec).and_then(|()| tables.scan(spec.id())).is_err();
        let built = tables.length(spec.id()).unwrap_or(0);
        progress.step(spec, built.max(bytes), || {
            if built >= bytes {
                return Ok("already built".to_owned());
            }
            let entries = spec.compute(limits, &tables, &|_| ControlFlow::Continue(()));
            writer.save(spec, entries.expect("nothing breaks it off"))?;
            tables.add_file(dir, spec)?;
            let verb = if was_damaged { "was damaged, rebuilt" } else { "built" };
            Ok(format!("{verb} in {:.1} s", began.elapsed().as_secs_f64()))
        })?;
    }
    drop(progress);
    let dir = dir.display();
    let seconds = began.elapsed().as_secs_f64();
    Ok(writeln!(std::io::stdout(), "The tables are in {dir} ({seconds:.1} s). A server needs no restart.")?)
}

fn verify(choice: &Choice, seed: u64) -> anyhow::Result<()> {
    let tables = Tables::open(&choice.tables.dir)?;
    let dir = choice.tables.dir.display();
    let specs = choice.specs()?;
    specs.iter().try_for_each(|spec| tables.check(spec.id()))?;
    let present: Vec<(&dyn TableSpec, usize)> =
        specs.iter().filter_map(|spec| Some((&**spec, tables.get(spec.id())?.len()))).collect();
    ensure!(!present.is_empty(), "there are no tables in {dir}; `melonpit tables build` computes them");
    let progress = Progress::new(present.iter().map(|(_, bytes)| bytes).sum());
    for &(spec, bytes) in &present {
        progress.step(spec, bytes, || {
            spec.verify(&tables, seed).with_context(|| format!("{spec} fails its proof"))?;
            Ok("sound".to_owned())
        })?;
    }
    drop(progress);
    let mut out = std::io::stdout().lock();
    for &game in GameKind::ALL.iter().filter(|game| choice.includes(**game)) {
        let lines = catalog::table_statistics(game, &tables);
        if !lines.is_empty() {
            writeln!(out, "\n{}", lines.join("\n"))?;
        }
    }
    Ok(writeln!(out, "\n{} of {} tables are in {dir}, and all of those are sound.", present.len(), specs.len())?)
}
