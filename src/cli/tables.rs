//! `melonpit tables`.

use std::{
    io::Write,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    config::TableOptions,
    engine::{
        Tables,
        games::{kalah::tables as kalah, watermelon::tables as watermelon},
        tables::{TableId, Workshop},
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
        /// The most Watermelon pieces a side
        #[arg(long, default_value_t = 6, value_name = "COUNT", value_parser = value_parser!(u8).range(3..=6))]
        pieces: u8,
        /// The most seeds in the pits of a Kalah endgame; each one more makes those tables half as large again
        #[arg(long, default_value_t = 20, value_name = "COUNT", value_parser = value_parser!(u8).range(1..=kalah::MOST_SEEDS as i64))]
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
    /// Only this game's tables: kalah or watermelon
    #[arg(long)]
    game: Option<GameKind>,
}

impl Choice {
    fn ids(&self) -> anyhow::Result<Vec<TableId>> {
        let ids = Vec::from_iter(TableId::all().filter(|id| self.game.is_none_or(|game| id.game() == game)));
        ensure!(!ids.is_empty(), "only Kalah and Watermelon Chess have tables");
        Ok(ids)
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    match args.action {
        Action::Build { choice, pieces, seeds } => build(&choice, pieces, seeds.into()),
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

    fn step(&self, id: TableId, bytes: usize, work: impl FnOnce() -> anyhow::Result<String>) -> anyhow::Result<()> {
        self.0.set_message(id.to_string());
        let report = work()?;
        self.0.inc(bytes as u64);
        Ok(self.0.suspend(|| {
            writeln!(std::io::stdout(), "{:<24}{:>7.1} MB  {report}", id.to_string(), bytes as f64 / 1e6)
        })?)
    }
}

fn build(choice: &Choice, pieces: u8, seeds: usize) -> anyhow::Result<()> {
    let mut ids = choice.ids()?;
    ids.retain(|id| !matches!(id, TableId::Steps(material) | TableId::Placing(material) if material.more > pieces));
    let (mut workshop, began) = (Workshop::open(&choice.tables.dir)?, Instant::now());
    let progress = Progress::new(ids.iter().map(|id| id.length(seeds)).sum());
    for id in ids {
        let (began, was_damaged) = (Instant::now(), workshop.load(id).is_err());
        let built = workshop.tables.get(id).map_or(0, <[u8]>::len);
        progress.step(id, built.max(id.length(seeds)), || {
            if built >= id.length(seeds) {
                return Ok("already built".to_owned());
            }
            let entries = match id {
                TableId::Endgames(shape) => kalah::compute(shape, seeds),
                _ => watermelon::compute(id, &workshop.tables),
            };
            workshop.save(id, &entries)?;
            let verb = if was_damaged { "was damaged, rebuilt" } else { "built" };
            Ok(format!("{verb} in {:.1} s", began.elapsed().as_secs_f64()))
        })?;
    }
    drop(progress);
    let (dir, seconds) = (choice.tables.dir.display(), began.elapsed().as_secs_f64());
    Ok(writeln!(std::io::stdout(), "The tables are in {dir} ({seconds:.1} s). A server finds them when it starts.")?)
}

fn verify(choice: &Choice, seed: u64) -> anyhow::Result<()> {
    let (tables, dir) = (Tables::open(&choice.tables.dir)?, choice.tables.dir.display());
    let ids = choice.ids()?;
    ids.iter().try_for_each(|id| tables.check(*id))?;
    let present: Vec<(TableId, usize)> = ids.iter().filter_map(|id| Some((*id, tables.get(*id)?.len()))).collect();
    ensure!(!present.is_empty(), "there are no tables in {dir}; `melonpit tables build` computes them");
    let (progress, mut censuses) = (Progress::new(present.iter().map(|(_, bytes)| bytes).sum()), Vec::new());
    for &(id, bytes) in &present {
        progress.step(id, bytes, || {
            let proof = match id {
                TableId::Endgames(shape) => kalah::verify(shape, &tables, seed),
                _ => watermelon::verify(id, &tables, seed).map(|classes| censuses.extend(classes)),
            };
            proof.map(|()| "sound".to_owned()).with_context(|| format!("{id} fails its proof"))
        })?;
    }
    drop(progress);
    let mut out = std::io::stdout().lock();
    print_censuses(&mut out, &censuses)?;
    Ok(writeln!(out, "\n{} of {} tables are in {dir}, and all of those are sound.", present.len(), ids.len())?)
}

fn print_censuses(out: &mut impl Write, censuses: &[(watermelon::Class, watermelon::Census)]) -> std::io::Result<()> {
    if censuses.is_empty() {
        return Ok(());
    }
    writeln!(out, "\nPieces     Mover wins         Draw  Mover loses  Largest to_capture")?;
    let mut row = |name: &str, [losses, draws, wins]: [u64; 3], longest: &dyn std::fmt::Display| {
        writeln!(out, "{name:<8}{wins:>13}{draws:>13}{losses:>13}{longest:>20}")
    };
    let mut placing = watermelon::Census::default();
    for (class, census) in censuses {
        match class.placements {
            0 => row(&format!("{} v {}", class.mover, class.waiter), census.positions, &census.longest)?,
            _ => placing = placing.merge(*census),
        }
    }
    row("placing", placing.positions, &"-")
}
