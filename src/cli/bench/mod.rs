//! `melonpit bench`: offers a server moves on a fixed schedule, and reports how long they took.

mod browsers;
mod context;
mod metrics;
mod player_pair;
mod request_kind;
mod spectators;
mod summary;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use tokio::{
    sync::watch,
    task::JoinSet,
    time::{Instant, sleep_until},
};

use self::{
    browsers::Mix,
    context::{RunContext, START_WAIT},
    metrics::Metrics,
    player_pair::PlayerPair,
    summary::Summary,
};
use crate::{
    client::{Client, Clock, NewRoom},
    config::parse_length,
    rules::{GameKind, Seat, Setup},
    support::open_files::open_file_limit,
};

/// Files for the HTTP connections and the program itself.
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
    #[command(flatten)]
    mix: browsers::Args,
}

fn duration(text: &str) -> Result<Duration, String> {
    parse_length(text).map(|millis| Duration::from_millis(millis as u64))
}

pub(super) async fn run(args: Args) -> anyhow::Result<()> {
    let games = args.games + u32::from(args.spectators > 0);
    ensure!(games > 0, "there is nothing to measure without games or spectators");
    if let Some(limit) = open_file_limit() {
        let per_game = if args.mix.browsers { browsers::FILES_PER_GAME } else { 2.0 };
        let needed = (per_game * f64::from(games)) as u64 + u64::from(args.spectators) + SPARE_FILES;
        ensure!(
            needed <= limit,
            "this run needs {needed} open files, and the limit is {limit}: raise it with `ulimit -n`"
        );
    }

    let run = Arc::new(RunContext::new(args.interval));
    let (mut tasks, mix) = match args.mix.browsers {
        true => (JoinSet::new(), Some(browsers::start(&args.mix, &args.server, games, args.clock, &run).await?)),
        false => (start(&args, &ready_clients(&args.server).await?, &run)?, None),
    };
    let measured = tokio::select! {
        () = measure(&args, games, &run.metrics, mix.as_deref()) => Ok(()),
        _ = tokio::signal::ctrl_c() => Ok(()),
        Some(ended) = tasks.join_next() => ended?,
    };
    let end = run.metrics.end();
    run.stop.cancel();
    measured?;
    while let Some(ended) = tasks.join_next().await {
        ended??;
    }
    let requests = match mix {
        Some(mix) => mix.report().await,
        None => BTreeMap::new(),
    };
    let summary = Summary { requests, ..run.metrics.summary(end, f64::from(games) / args.interval.as_secs_f64()) };
    println!("{}", if args.json { serde_json::to_string(&summary)? } else { summary.to_string() });
    Ok(())
}

fn connect(servers: &[String]) -> anyhow::Result<Vec<Client>> {
    servers.iter().map(|server| Ok(Client::new(server)?)).collect()
}

async fn ready_clients(servers: &[String]) -> anyhow::Result<Vec<Client>> {
    let clients = connect(servers)?;
    for client in &clients {
        let probe = client.with_patience(START_WAIT).public_rooms(None).await;
        probe.with_context(|| format!("no server is ready at {}", client.address()))?;
    }
    Ok(clients)
}

/// Spreads the load over the servers, round robin.
fn nth(clients: &[Client], index: u32) -> Client {
    clients[index as usize % clients.len()].clone()
}

fn start(args: &Args, clients: &[Client], run: &Arc<RunContext>) -> anyhow::Result<JoinSet<anyhow::Result<()>>> {
    let room = |setup| NewRoom { seat: Some(Seat::First), clock: args.clock, ..NewRoom::new(setup) };
    let kalah = Setup::new(GameKind::Kalah);
    let mut tasks = JoinSet::new();
    let ordinary = Arc::new(room(kalah.clone()));
    // Read once: this loop takes a while, and its last games would otherwise share their slots with the first.
    let began = Instant::now();
    for index in 0..args.games {
        let first_slot = began + args.interval.mul_f64(f64::from(index) / f64::from(args.games));
        let pair = PlayerPair::new(Arc::clone(run), Arc::clone(&ordinary), first_slot, None);
        tasks.spawn(pair.play([nth(clients, index), nth(clients, index + 1)]));
    }
    if args.spectators > 0 {
        let (announcer, watched) = watch::channel(None);
        // The largest board makes a long game, so that the spectators seldom change rooms.
        let long_game = Arc::new(room(kalah.with_rule("pits", 12).with_rule("seeds", 12)));
        let pair = PlayerPair::new(Arc::clone(run), long_game, Instant::now(), Some(announcer));
        let own_clients = connect(&args.server)?;
        // On a thread of its own, or these two players would queue behind the spectators' tasks.
        tasks.spawn_blocking(move || {
            tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()?
                .block_on(pair.play([nth(&own_clients, 0), nth(&own_clients, 1)]))
        });
        for index in 0..args.spectators {
            tasks.spawn(spectators::spectate(Arc::clone(run), nth(clients, index), watched.clone()));
        }
    }
    Ok(tasks)
}

async fn measure(args: &Args, games: u32, metrics: &Metrics, mix: Option<&Mix>) {
    metrics.wait_for_arrivals(games + args.spectators).await;
    if let Some(mix) = mix {
        mix.begin_measuring();
    }
    let began = Instant::now();
    let mut next_report = began + args.report_every;
    while next_report <= began + args.duration {
        sleep_until(next_report).await;
        metrics.report_progress(&mix.map(Mix::progress).unwrap_or_default());
        next_report += args.report_every;
    }
    sleep_until(began + args.duration).await;
}
