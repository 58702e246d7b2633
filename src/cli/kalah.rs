//! `melonpit kalah`.

use std::{io::Write, num::NonZero, time::Duration};

use indicatif::ProgressBar;

use crate::{
    config::{TableOptions, parse_length},
    engine::{
        ANALYSIS_NODES, Analyst, Tables, catalog, fair_starts, kalah_book,
        kalah_exactness::Exactness,
        kalah_job::{Job, standard_setup},
    },
    rules::Game,
    services::analysis::ANALYSIS_TIME,
    support::{time::Millis, worker_pool::cores},
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Find boards within two seeds of the usual one that are proved draws, and print each as a setup
    FairStarts {
        #[command(flatten)]
        search: Search,
        /// Stop after this many
        #[arg(long, default_value_t = 100)]
        count: usize,
    },
    /// Compute the opening book, and print each position with the margins of its moves
    Book {
        #[command(flatten)]
        search: Search,
        /// The size of the book
        #[arg(long, value_name = "COUNT")]
        positions: usize,
        /// Leave out the first positions, which an earlier run has printed
        #[arg(long, default_value_t = 0, value_name = "COUNT")]
        skip: usize,
    },
    /// Analyse games between bots of levels 3 to 6, and print the share of the positions that are proved
    Exactness {
        #[command(flatten)]
        rules: Rules,
        /// The games to analyse, which are the same on each run
        #[arg(long, default_value = "40", value_name = "COUNT")]
        games: NonZero<u32>,
        /// The time for each position, such as 5s [default: what the server allows]
        #[arg(long, value_name = "TIME", value_parser = parse_length)]
        time_limit: Option<Millis>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "snake_case")]
enum Capture {
    Always,
    NeedsOpposite,
}

#[derive(clap::Args)]
struct Rules {
    /// The capture rule
    #[arg(long, value_enum, default_value = "always", value_name = "RULE")]
    capture: Capture,
    #[command(flatten)]
    tables: TableOptions,
}

impl Rules {
    fn needs_opposite(&self) -> bool {
        self.capture == Capture::NeedsOpposite
    }

    fn open_tables(&self) -> anyhow::Result<Tables> {
        let tables = Tables::open(&self.tables.dir)?;
        let start = Game::new(&standard_setup(self.needs_opposite()))?;
        for spec in catalog::tables_for(&start) {
            tables.check(spec.id())?;
            if !tables.contains(spec.id()) {
                eprintln!("searching without {spec}, which is far slower; `melonpit tables build` computes it");
            }
        }
        Ok(tables)
    }
}

#[derive(clap::Args)]
struct Search {
    #[command(flatten)]
    rules: Rules,
    /// The solver's threads [default: all cores]
    #[arg(long, value_name = "COUNT")]
    threads: Option<NonZero<u8>>,
    /// The size of the solver's transposition table
    #[arg(long, default_value = "1024", value_name = "MIB")]
    memory: NonZero<u16>,
}

impl Search {
    fn job(&self) -> anyhow::Result<Job> {
        Ok(Job {
            needs_opposite: self.rules.needs_opposite(),
            tables: self.rules.open_tables()?,
            memory: usize::from(self.memory.get()) << 20,
            threads: self.threads.map_or_else(cores, |threads| threads.get().into()),
        })
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let mut out = std::io::stdout();
    match args.action {
        Action::FairStarts { search, count } => {
            for setup in fair_starts::find(&search.job()?).take(count) {
                writeln!(out, "{}", serde_json::to_string(&setup)?)?;
            }
        }
        Action::Book { search, positions, skip } => {
            for entry in kalah_book::entries(&search.job()?, skip).take(positions.saturating_sub(skip)) {
                writeln!(out, "{entry}")?;
            }
        }
        Action::Exactness { rules, games, time_limit } => {
            let time = time_limit.map_or(ANALYSIS_TIME, |limit| Duration::from_millis(limit as u64));
            let Exactness { positions, exact, decided } = measure(&rules, games.get(), time)?;
            let share = |count: u32| 100.0 * f64::from(count) / f64::from(positions);
            writeln!(out, "Positions                 {positions:>6}")?;
            writeln!(out, "Every move exact          {exact:>6}{:>7.1}%", share(exact))?;
            writeln!(out, "Win, draw or loss proved  {decided:>6}{:>7.1}%", share(decided))?;
        }
    }
    Ok(())
}

fn measure(rules: &Rules, games: u32, time: Duration) -> anyhow::Result<Exactness> {
    let mut analyst = Analyst::new(&rules.open_tables()?);
    let mut exactness = Exactness::default();
    let progress = ProgressBar::new(games.into());
    for number in 0..games {
        exactness.add_game(&mut analyst, rules.needs_opposite(), number, ANALYSIS_NODES, time);
        progress.inc(1);
    }
    progress.finish_and_clear();
    Ok(exactness)
}
