//! `melonpit solve`.

use std::{
    fs::File,
    io::{BufRead, BufReader, Write},
    num::NonZero,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, bail, ensure};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    config::{TableOptions, parse_length},
    engine::{
        Tables,
        games::{
            kalah::{
                solver::{Limit, Solver},
                tables::Shape,
            },
            watermelon::{
                tables::{Class, compute},
                values::{Value as Solved, move_values},
            },
        },
        solve::Verdict,
        tables::TableId,
    },
    rules::{
        Game, Move, Seat, Setup, Variant,
        games::{kalah::Kalah, watermelon::Watermelon},
    },
    support::{time::Millis, worker_pool::cores},
    wire::Code,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// One setup a line, such as {"game":"kalah","rules":{"seeds":3}}; - for standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    #[command(flatten)]
    tables: TableOptions,
    /// Stop each position after this long, such as 30s, and give the bounds that are proved
    #[arg(long, env = "MELONPIT_SOLVE_TIME_LIMIT", value_name = "TIME", value_parser = parse_length)]
    time_limit: Option<Millis>,
    /// The threads that search Kalah [default: all cores]
    #[arg(long, env = "MELONPIT_SOLVE_THREADS", value_name = "COUNT")]
    threads: Option<NonZero<u8>>,
    /// The size of Kalah's transposition table
    #[arg(long, env = "MELONPIT_SOLVE_MEMORY", default_value = "256", value_name = "MIB")]
    memory: NonZero<u16>,
}

/// For the seat to move. What is not proved is left out.
#[derive(Default, Serialize)]
struct Answer {
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<i32>,
    /// The least and the most that the margin can be.
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<[i32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to_capture: Option<u8>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    best: Vec<Move>,
    exact: bool,
    seat: Option<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<u64>,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let input: Box<dyn BufRead> = match args.input.to_str() {
        Some("-") => Box::new(std::io::stdin().lock()),
        _ => Box::new(BufReader::new(File::open(&args.input).with_context(|| args.input.display().to_string())?)),
    };
    let mut tables = Tables::open(&args.tables.dir)?;
    let mut solver = Solver::new(&tables, usize::from(args.memory.get()) << 20).computing_endgames();
    let (helpers, mut refused) = (args.threads.map_or_else(cores, |threads| threads.get().into()) - 1, 0);
    for (number, line) in (1..).zip(input.split(b'\n')) {
        let line = line.with_context(|| format!("can't read {}", args.input.display()))?;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if line.is_empty() {
            continue;
        }
        let deadline = args.time_limit.map(|limit| Instant::now() + Duration::from_millis(limit as u64));
        let answer = match read_game(line) {
            Ok(Variant::Kalah(game)) => {
                tables.check(TableId::Endgames(Shape::of(&game)))?;
                serde_json::to_string(&kalah(&game, &mut solver, Limit { nodes: None, deadline, helpers }))?
            }
            Ok(Variant::Watermelon(game)) => serde_json::to_string(&watermelon(&game, &mut tables, deadline)?)?,
            // Answers stay in step with their lines, and one bad line doesn't cost the rest.
            unsolved => {
                let cause = unsolved.err().map_or_else(
                    || "only Kalah and Watermelon Chess have a solver".to_owned(),
                    |error| error.to_string(),
                );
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

/// Takes a setup, or an object that holds one as its `setup`.
fn read_game(line: &[u8]) -> anyhow::Result<Variant> {
    let json: Value = serde_json::from_slice(line).map_err(|error| anyhow::anyhow!("malformed JSON: {error}"))?;
    let Value::Object(fields) = json.get("setup").unwrap_or(&json) else { bail!("a setup is a JSON object") };
    // A misspelt `rules` or `start` would get a confident answer about another position.
    if let Some(field) = fields.keys().find(|field| !["game", "rules", "start"].contains(&field.as_str())) {
        bail!("a setup has game, rules and start, not {field:?}");
    }
    let setup: Setup = serde_path_to_error::deserialize(fields)?;
    Ok(Game::new(&setup)?.0)
}

fn kalah(game: &Kalah, solver: &mut Solver, limit: Limit) -> Answer {
    let solution = solver.solve(game, limit);
    let (proved, margin) = (solution.margin, solution.margin.exact());
    Answer {
        outcome: proved.verdict(),
        margin,
        bounds: margin.is_none().then_some([proved.at_least, proved.at_most]),
        to_capture: None,
        best: margin.map(|_| solution.best).into_iter().collect(),
        exact: margin.is_some(),
        seat: game.mover,
        nodes: Some(proved.nodes),
    }
}

/// Computes the tables that it lacks, and keeps them for the lines that follow.
fn watermelon(game: &Watermelon, tables: &mut Tables, deadline: Option<Instant>) -> anyhow::Result<Answer> {
    let unknown = Answer { seat: Some(game.mover), ..Answer::default() };
    for id in Class::of(game).tables_needed() {
        tables.check(id)?;
        if tables.get(id).is_none() {
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(unknown);
            }
            eprintln!("computing {id}, which `melonpit tables build` would keep");
            tables.hold(id, compute(id, tables));
        }
    }
    let moves = move_values(tables, game).context("a table is missing")?;
    let value = moves.iter().map(|(_, value)| *value).max().context("there is no move")?;
    let is_best = |other: &Solved| (other.verdict(), other.to_capture()) == (value.verdict(), value.to_capture());
    let best = moves.iter().filter(|(_, value)| is_best(value)).map(|(mv, _)| *mv).collect();
    Ok(Answer { outcome: Some(value.verdict()), to_capture: value.to_capture(), best, exact: true, ..unknown })
}
