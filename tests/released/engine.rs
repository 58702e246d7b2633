//! `melonpit::engine`.

use std::{
    error::Error,
    fmt::{Debug, Display},
    hash::Hash,
    path::{Path, PathBuf},
    time::Duration,
};

use melonpit::{
    engine::{Bot, Level, NoSuchLevel, TableError, Tables},
    rules::{Game, GameKind, Move, Seat, Setup},
};

use crate::support::Auto;

implements!(Bot => Auto);
implements!(Level => Auto + Copy + Debug + Display + Ord + Hash);
implements!(NoSuchLevel => Auto + Clone + Eq + Error);
implements!(TableError => Auto + Clone + Error);
implements!(Tables => Auto + Clone + Debug + Default);

const _: fn(Level, &Tables, u64) -> Bot = Bot::new;
const _: fn(&mut Bot, &Game, Seat, Option<Duration>) -> Option<Move> = Bot::choose;
const _: fn(u8) -> Result<Level, NoSuchLevel> = Level::new;
const _: fn(Level) -> u8 = Level::number;
const _: fn() -> Tables = Tables::none;
const _: fn(&'static str) -> Result<Tables, TableError> = Tables::open;
const _: fn(&'static Path) -> Result<Tables, TableError> = Tables::open;
const _: fn(PathBuf) -> Result<Tables, TableError> = Tables::open;

#[test]
fn levels_run_from_1_to_8() {
    const WEAKEST: Result<Level, NoSuchLevel> = Level::new(1);
    const TOP: u8 = Level::TOP.number();
    assert_eq!(TOP, 8);
    assert_eq!(Level::new(8), Ok(Level::TOP));
    assert!(WEAKEST.unwrap() < Level::TOP);
    assert_eq!(Level::TOP.to_string(), "8");
    assert!(Level::new(0).unwrap_err().to_string().contains("not 0"));
}

/// The first moves of a game in which one bot has both seats.
fn opening(setup: &Setup, tables: &Tables, seed: u64) -> Vec<Move> {
    let mut game = Game::new(setup).unwrap();
    let mut bot = Bot::new(Level::new(1).unwrap(), tables, seed);
    let mut moves = Vec::new();
    while game.outcome().is_none() && moves.len() < 16 {
        let seat = game.to_move().next().unwrap();
        let choice = bot.choose(&game, seat, None).unwrap();
        game.play(seat, choice).unwrap();
        moves.push(choice);
    }
    moves
}

#[test]
fn a_bot_plays_every_game_and_repeats_it_for_a_seed() {
    // Solving Sungka's race takes seconds without optimisation.
    let sungka = Setup::new(GameKind::Sungka).with_rule("opening", "alternate");
    for setup in [Setup::new(GameKind::Kalah), sungka, Setup::new(GameKind::Watermelon)] {
        assert_eq!(opening(&setup, &Tables::none(), 7), opening(&setup, &Tables::default(), 7), "{setup:?}");
    }
}

#[test]
fn the_top_level_moves_with_no_tables_and_little_time() {
    let folder = tempfile::tempdir().unwrap();
    let tables = Tables::open(folder.path().join("absent")).unwrap();
    let game = Game::new(&Setup::new(GameKind::Kalah)).unwrap();
    let mut bot = Bot::new(Level::TOP, &tables, 0);
    assert_eq!(bot.choose(&game, Seat::Second, None), None);
    let choice = bot.choose(&game, Seat::First, Some(Duration::from_millis(20)));
    assert_eq!(game.check(Seat::First, choice.unwrap()), Ok(()));
}

#[test]
fn a_table_error_names_its_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("kalah-6-always.table"), "not a table").unwrap();
    let refusal: TableError = Tables::open(folder.path()).unwrap_err();
    assert!(refusal.to_string().contains("kalah-6-always.table"), "{refusal}");
}
