//! `melonpit bench`: offers a server moves on a fixed schedule, and reports how long they took.

mod metrics;
mod player_pair;
mod spectators;
mod summary;

use std::{sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use parking_lot::Mutex;
use tokio::{
    sync::{Semaphore, watch},
    task::JoinSet,
    time::{Instant, sleep_until},
};
use tokio_util::sync::CancellationToken;

use self::{metrics::Tally, player_pair::Table};
use crate::{
    client::{Client, Clock, NewRoom},
    config::parse_length,
    rules::{GameKind, Seat, Setup},
};

/// How many tables or spectators arrive at once, so that the run doesn't begin with a stampede.
const ARRIVING: usize = 64;
/// For a server that was started a moment ago.
const START_WAIT: Duration = Duration::from_secs(3);
/// Files for the HTTP connections and the program itself.
#[cfg(unix)]
const SPARE_FILES: u64 = 512;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The server to load. It keeps every game, so use one with a scratch database. Given more than once, each game's
    /// two players use different ones
    #[arg(long, default_value = "http://127.0.0.1:8080", value_name = "URL")]
    server: Vec<String>,
    /// Games of Kalah at once, on two sockets each; a finished one is replaced
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    games: u32,
    /// The time between moves in each game
    #[arg(long, default_value = "2s", value_parser = duration, value_name = "TIME")]
    interval: Duration,
    /// Minutes plus seconds of increment, such as 10+5 [default: none]
    #[arg(long, value_parser = super::clock::parse)]
    clock: Option<Clock>,
    /// Spectators, all on one more game, which is reported apart
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    spectators: u32,
    /// How long to measure, once everyone has arrived
    #[arg(long, default_value = "30s", value_parser = duration, value_name = "TIME")]
    duration: Duration,
    /// The time between lines of progress
    #[arg(long, default_value = "5s", value_parser = duration, value_name = "TIME")]
    report_every: Duration,
    /// End with the summary as one line of JSON, in place of text
    #[arg(long)]
    json: bool,
}

fn duration(text: &str) -> Result<Duration, String> {
    parse_length(text).map(|millis| Duration::from_millis(millis as u64))
}

/// What every table and spectator of a run shares.
struct Run {
    interval: Duration,
    arriving: Semaphore,
    tally: Tally,
    /// The tokens of every table's players, for tables that are refused guests of their own.
    pairs: Mutex<Vec<[String; 2]>>,
    stop: CancellationToken,
}

pub(super) async fn run(args: Args) -> anyhow::Result<()> {
    let tables = args.games + u32::from(args.spectators > 0);
    ensure!(tables > 0, "there is nothing to measure without games or spectators");
    #[cfg(unix)]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::Nofile).current {
        let needed = u64::from(2 * tables + args.spectators) + SPARE_FILES;
        ensure!(
            needed <= limit,
            "this run needs {needed} open files, and the limit is {limit}: raise it with `ulimit -n`"
        );
    }
    let clients = connect(&args.server)?;
    for client in &clients {
        let probe = client.with_patience(START_WAIT).public_rooms(None).await;
        probe.with_context(|| format!("no server is ready at {}", client.address()))?;
    }

    let (arriving, tally) = (Semaphore::new(ARRIVING), Tally::new());
    let run = Arc::new(Run {
        interval: args.interval,
        arriving,
        tally,
        pairs: Mutex::default(),
        stop: CancellationToken::new(),
    });
    let mut tasks = start(&args, &clients, &run)?;
    let measured = tokio::select! {
        () = measure(&args, tables, &run.tally) => Ok(()),
        _ = tokio::signal::ctrl_c() => Ok(()),
        Some(ended) = tasks.join_next() => ended?,
    };
    let closing = run.tally.closing();
    run.stop.cancel();
    measured?;
    while let Some(ended) = tasks.join_next().await {
        ended??;
    }
    let summary = run.tally.summary(closing, f64::from(tables) / args.interval.as_secs_f64());
    println!("{}", if args.json { serde_json::to_string(&summary)? } else { summary.to_string() });
    Ok(())
}

fn connect(servers: &[String]) -> anyhow::Result<Vec<Client>> {
    servers.iter().map(|server| Ok(Client::new(server)?)).collect()
}

/// The servers take turns.
fn nth(clients: &[Client], index: u32) -> Client {
    clients[index as usize % clients.len()].clone()
}

fn start(args: &Args, clients: &[Client], run: &Arc<Run>) -> anyhow::Result<JoinSet<anyhow::Result<()>>> {
    let room = |setup| NewRoom { seat: Some(Seat::First), clock: args.clock, ..NewRoom::new(setup) };
    let kalah = Setup::new(GameKind::Kalah);
    let mut tasks = JoinSet::new();
    let ordinary = Arc::new(room(kalah.clone()));
    // Read once: this loop takes a while, and its last tables would otherwise share their slots with the first.
    let began = Instant::now();
    for index in 0..args.games {
        let first_slot = began + args.interval.mul_f64(f64::from(index) / f64::from(args.games));
        let table = Table::new(Arc::clone(run), Arc::clone(&ordinary), first_slot, None);
        tasks.spawn(table.play([nth(clients, index), nth(clients, index + 1)]));
    }
    if args.spectators > 0 {
        let (stage, audience) = watch::channel(None);
        // The largest board makes a long game, so that the crowd seldom has to move.
        let long_game = Arc::new(room(kalah.with_rule("pits", 12).with_rule("seeds", 12)));
        let (table, own) =
            (Table::new(Arc::clone(run), long_game, Instant::now(), Some(stage)), connect(&args.server)?);
        // On a thread of its own, or these two players would queue behind their crowd in this very program.
        tasks.spawn_blocking(move || {
            tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()?
                .block_on(table.play([nth(&own, 0), nth(&own, 1)]))
        });
        for index in 0..args.spectators {
            tasks.spawn(spectators::spectate(Arc::clone(run), nth(clients, index), audience.clone()));
        }
    }
    Ok(tasks)
}

async fn measure(args: &Args, tables: u32, tally: &Tally) {
    tally.wait_for_arrivals(tables + args.spectators).await;
    let began = Instant::now();
    let mut next_report = began + args.report_every;
    while next_report <= began + args.duration {
        sleep_until(next_report).await;
        tally.report_progress();
        next_report += args.report_every;
    }
    sleep_until(began + args.duration).await;
}
