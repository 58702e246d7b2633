//! `melonpit solve`.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufRead, BufReader, Write},
    num::NonZero,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, bail, ensure};
use clap::builder::FalseyValueParser;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::games;
use crate::{
    config::{TableOptions, parse_length},
    engine::{
        SolveError, Solver, Tables, catalog,
        solution::{Solution, SolveOptions},
    },
    rules::{Game, Move, Seat, SeatMove, Setup},
    support::{text::without_utf8_mark, time::Millis, worker_pool::cores},
    wire::{Code, Verdict},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// One setup a line, such as {"game":"kalah","rules":{"seeds":3}}, with any "moves" played from it; - for standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    #[command(flatten)]
    tables: TableOptions,
    /// Stop each position after this long, such as 30s, and give the bounds that are proved
    #[arg(long, env = "MELONPIT_SOLVE_TIME_LIMIT", value_name = "TIME", value_parser = parse_length)]
    time_limit: Option<Millis>,
    /// Search for Sungka's margins until they are proved, not just briefly
    #[arg(long, env = "MELONPIT_SOLVE_MARGINS", value_parser = FalseyValueParser::new())]
    margins: bool,
    /// The threads of Kalah's solver [default: all cores]
    #[arg(long, env = "MELONPIT_SOLVE_THREADS", value_name = "COUNT")]
    threads: Option<NonZero<u8>>,
    /// The size of a search's transposition table
    #[arg(long, env = "MELONPIT_SOLVE_MEMORY", default_value = "256", value_name = "MIB")]
    memory: NonZero<u16>,
}

impl Args {
    /// For a position that is begun now.
    fn options(&self) -> SolveOptions {
        SolveOptions {
            deadline: self.time_limit.map(|limit| Instant::now() + Duration::from_millis(limit as u64)),
            threads: self.threads.map_or_else(cores, |threads| threads.get().into()),
            memory: usize::from(self.memory.get()) << 20,
            margins: self.margins,
            on_missing_table: |table| eprintln!("computing {table}, which `melonpit tables build` would keep"),
        }
    }
}

/// For the seat to move, or for seat 0 if both are. What is not proved is left out.
#[derive(Serialize)]
struct Answer {
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score_bounds: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<i32>,
    /// The least and the most that the margin can be.
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<[i32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to_capture: Option<u8>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    best: Vec<Move>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mix: Option<[BTreeMap<Move, f64>; 2]>,
    exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pairs: Vec<Pair>,
}

/// What follows when both seats have chosen.
#[derive(Serialize)]
struct Pair {
    moves: [Move; 2],
    #[serde(flatten)]
    answer: Answer,
}

impl From<Solution> for Answer {
    fn from(solution: Solution) -> Answer {
        let chances = |mix: Vec<(Move, f64)>| mix.into_iter().map(|(mv, chance)| (mv, rounded(chance))).collect();
        Answer {
            outcome: solution.outcome.map(Verdict::from),
            score: solution.score.map(rounded),
            score_bounds: solution.score_bounds.map(|bounds| bounds.map(rounded)),
            margin: solution.margin,
            bounds: solution.bounds,
            to_capture: solution.to_capture,
            best: solution.best,
            mix: solution.mix.map(|mixes| mixes.map(chances)),
            exact: solution.exact,
            seat: solution.seat,
            nodes: solution.nodes,
            pairs: solution.pairs.into_iter().map(|(moves, pair)| Pair { moves, answer: pair.into() }).collect(),
        }
    }
}

/// Hides the last digits of floating-point arithmetic, which may also fall just below zero.
fn rounded(chance: f64) -> f64 {
    (chance.abs() * 1e9).round() / 1e9
}

pub(super) fn about() -> String {
    format!("Find the exact value of {} positions", games::titles(catalog::has_solver))
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let input: Box<dyn BufRead> = match args.input.to_str() {
        Some("-") => Box::new(std::io::stdin().lock()),
        _ => Box::new(BufReader::new(File::open(&args.input).with_context(|| args.input.display().to_string())?)),
    };
    let mut solver = Solver::new(&Tables::open(&args.tables.dir)?);
    let mut refused = 0;
    for (number, line) in (1..).zip(input.split(b'\n')) {
        let line = line.with_context(|| format!("can't read {}", args.input.display()))?;
        let line = without_utf8_mark(&line).trim_ascii();
        if line.is_empty() {
            continue;
        }
        let solved = match read_game(line) {
            Ok(game) => match solver.solve_with(&game, &args.options()) {
                Err(SolveError::Table(error)) => return Err(error.into()),
                solved => solved.map_err(|error| error.to_string()),
            },
            Err(error) => Err(error.to_string()),
        };
        let answer = match solved {
            Ok(solution) => serde_json::to_string(&Answer::from(solution))?,
            // Answers stay in step with their lines, and one bad line doesn't cost the rest.
            Err(cause) => {
                refused += 1;
                eprintln!("line {number}: {cause}");
                json!(Code::BadRequest.because(cause)).to_string()
            }
        };
        writeln!(std::io::stdout(), "{answer}")?;
    }
    ensure!(refused == 0, "{refused} of the lines could not be solved");
    Ok(())
}

#[derive(Deserialize)]
struct Played {
    #[serde(default)]
    moves: Vec<SeatMove>,
}

/// Takes a setup with any moves played from it, or an object that holds one as its `setup`.
fn read_game(line: &[u8]) -> anyhow::Result<Game> {
    let json: Value = serde_json::from_slice(line).map_err(|error| anyhow::anyhow!("malformed JSON: {error}"))?;
    let Value::Object(fields) = json.get("setup").unwrap_or(&json) else { bail!("a setup is a JSON object") };
    // A misspelt `rules` or `start` would get a confident answer about another position.
    if let Some(field) = fields.keys().find(|field| !["game", "rules", "start", "moves"].contains(&field.as_str())) {
        bail!("a setup has game, rules, start and moves, not {field:?}");
    }
    let setup: Setup = serde_path_to_error::deserialize(fields)?;
    let Played { moves } = serde_path_to_error::deserialize(fields)?;
    let mut game = Game::new(&setup)?;
    for (ply, SeatMove { seat, mv }) in (1..).zip(moves) {
        game.play(seat, mv).map_err(|error| anyhow::anyhow!("move {ply}: {error}"))?;
    }
    Ok(game)
}
