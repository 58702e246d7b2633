//! `melonpit arena`.

use std::{
    io::Write,
    num::NonZero,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use anyhow::{Context, bail, ensure};
use indicatif::ProgressBar;

use super::games;
use crate::{
    config::TableOptions,
    engine::{
        Tables,
        arena::{Entrant, Pairing, Tally},
        catalog,
    },
    rules::{Game, GameKind, Seat, Setup},
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(help = games::names(|_| true))]
    game: GameKind,
    /// Each plays the one before it: a level from 1 to 8, or mcts for a Monte Carlo tree search of 1,000 playouts
    #[arg(value_delimiter = ',', default_value = "1,2,3,4,5,6,7,8")]
    players: Vec<Entrant>,
    /// An option of the game, such as pits=7
    #[arg(long = "rule", value_name = "NAME=VALUE", value_delimiter = ',')]
    rules: Vec<String>,
    /// The games of each pairing, with seats alternating
    #[arg(long, default_value = "400", value_name = "COUNT")]
    games: NonZero<u32>,
    /// In an opening race, such as Sungka's, have each level play itself with each first pit fixed
    #[arg(long)]
    first_pits: bool,
    /// The same seed gives the same games
    #[arg(long, default_value_t = 0)]
    seed: u32,
    #[command(flatten)]
    tables: TableOptions,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let mut setup = Setup::new(args.game);
    for rule in &args.rules {
        let (name, value) =
            rule.split_once('=').with_context(|| format!("write a rule as NAME=VALUE, not {rule:?}"))?;
        setup = setup.with_rule(name, value);
    }
    let start = Game::new(&setup)?;
    let tables = Tables::open(&args.tables.dir)?;
    let pairings = pairings(&args, &start)?;
    let specs = catalog::tables_of(args.game);
    specs.iter().try_for_each(|spec| tables.check(spec.id()))?;
    if specs.iter().any(|spec| !tables.contains(spec.id())) {
        eprintln!("level 8 plays without some tables; `melonpit tables build` computes them");
    }

    let mut out = std::io::stdout();
    writeln!(out, "Player    Opponent    Won  Drawn   Lost   Score   Elo (95%)")?;
    for [player, opponent] in pairings {
        let tally = play(&args, &start, [player, opponent], &tables);
        let Tally { wins, draws, losses } = tally;
        let score = 100.0 * tally.score();
        let (elo, error) = tally.elo();
        writeln!(out, "{player:<10}{opponent:<10}{wins:>5}{draws:>7}{losses:>7}{score:>7.1}%{elo:>+6.0} ± {error:.0}")?;
    }
    Ok(())
}

fn opens_with_race(game: GameKind) -> bool {
    Game::new(&Setup::new(game)).is_ok_and(|start| start.is_racing())
}

fn pairings(args: &Args, start: &Game) -> anyhow::Result<Vec<[Entrant; 2]>> {
    if !args.first_pits {
        ensure!(args.players.len() > 1, "name two players or more");
        return Ok(args.players.windows(2).map(|pair| [pair[1], pair[0]]).collect());
    }
    ensure!(start.is_racing(), "--first-pits is for {} with a simultaneous opening", games::titles(opens_with_race));
    let mut pairings = Vec::new();
    for &player in &args.players {
        let Entrant::Bot(level) = player else { bail!("--first-pits is for levels, not {player}") };
        pairings.extend(start.legal(Seat::First).map(|pit| [Entrant::Opening(level, pit), player]));
    }
    Ok(pairings)
}

fn play(args: &Args, start: &Game, entrants: [Entrant; 2], tables: &Tables) -> Tally {
    let progress = ProgressBar::new(args.games.get().into());
    let next = AtomicU32::new(0);
    let verdicts = rayon::broadcast(|_| {
        let mut pairing = Pairing::new(start, entrants, tables);
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|game| *game < args.games.get());
        let play =
            |game: u32| pairing.play(Seat::BOTH[game as usize % 2], u64::from(args.seed) << 32 | u64::from(game));
        numbers.map(play).inspect(|_| progress.inc(1)).collect::<Vec<_>>()
    });
    progress.finish_and_clear();
    verdicts.into_iter().flatten().collect()
}
