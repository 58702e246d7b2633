//! The command line.

mod admin;
mod arena;
mod bench;
mod clock;
mod copy;
mod games;
mod kalah;
mod play;
mod players;
mod restore;
mod serve;
mod setup_link;
mod solve;
mod tables;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tokio::runtime::{Builder, Runtime};

use crate::support::worker_pool::cores;

/// An online server for Kalah, Sungka and Watermelon Chess. With no command, it serves.
#[derive(Parser)]
#[command(name = "melonpit", version, args_conflicts_with_subcommands = true, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server
    Serve(Box<serve::Args>),
    /// Play or watch in this terminal
    Play(play::Args),
    /// Find, add, rename, ban or appoint players, or reset a password
    Players(players::Args),
    /// Build or verify the tables that make bots and analysis exact
    Tables(tables::Args),
    #[command(about = solve::about())]
    Solve(solve::Args),
    /// Compute Kalah's fair starts or opening book, or measure how exact its analysis is
    Kalah(kalah::Args),
    /// Play bots against each other, and print how much stronger each is
    Arena(arena::Args),
    /// Write every match to standard output, one JSON object a line
    Export(admin::Stored),
    /// Copy the database to a new file, while the server runs
    Backup(admin::Backup),
    /// Check a backup and put it in the database's place, keeping what it replaces. Stop the server first
    Restore(restore::Args),
    /// Replay every stored match, and report or repair any that disagree
    Check(admin::Check),
    /// Move everything from SQLite to Postgres, and verify it
    Copy(copy::Args),
    /// Exit with 0 if the server on this machine can take moves
    Health(admin::Health),
    /// Load a server with games, and measure how long their moves take
    Bench(bench::Args),
}

async fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Serve(args) => serve::run(*args).await,
        Command::Play(args) => play::run(args).await,
        Command::Players(args) => players::run(args).await,
        Command::Tables(args) => tables::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Kalah(args) => kalah::run(args),
        Command::Arena(args) => arena::run(args),
        Command::Export(args) => admin::export(args).await,
        Command::Backup(args) => admin::backup(args).await,
        Command::Restore(args) => restore::run(args).await,
        Command::Check(args) => admin::check(args).await,
        Command::Copy(args) => copy::run(args).await,
        Command::Health(args) => admin::health(args).await,
        Command::Bench(args) => bench::run(args).await,
    }
}

/// The `melonpit` program.
pub fn main() -> ExitCode {
    let Cli { command, serve } = Cli::parse();
    raise_open_file_limit();
    let outcome = runtime().map_err(anyhow::Error::from).and_then(|runtime| {
        let outcome = runtime.block_on(run(command.unwrap_or(Command::Serve(Box::new(serve)))));
        // Dropping it would wait for a thread that is reading the terminal.
        runtime.shutdown_background();
        outcome
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever read the output, `head` say, has had enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &std::io::Error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("melonpit: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// On one core, the multi-threaded scheduler only adds overhead.
fn runtime() -> std::io::Result<Runtime> {
    if cores() == 1 { Builder::new_current_thread() } else { Builder::new_multi_thread() }.enable_all().build()
}

/// Each socket is an open file, and the usual soft limit is 1,024.
fn raise_open_file_limit() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        // macOS reports no maximum, and refuses more than this.
        setrlimit(Resource::Nofile, Rlimit { current: maximum.or(Some(10_240)), maximum }).ok();
    }
}
