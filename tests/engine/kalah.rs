//! Kalah's opening book and its swap rule.

use std::time::Duration;

use melonpit::{
    engine::{Bot, Level, Tables},
    rules::{Game, Move, Seat},
};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use crate::support::{after, any_move, game, json_lines, minimax, mover, no_tables, run};

fn choice(level: u8, seed: u64, game: &Game, time: Option<Duration>) -> Move {
    Bot::new(Level::new(level).unwrap(), &Tables::none(), seed).choose(game, mover(game).unwrap(), time).unwrap()
}

fn opened(rules: Value, pits: &[u8]) -> Game {
    let start = game(json!({"game": "kalah", "rules": rules}));
    pits.iter().fold(start, |game, pit| after(&game, mover(&game).unwrap(), Move::Sow(*pit)))
}

#[test]
fn level_8_opens_perfectly_with_no_tables_and_no_time() {
    let top = |rules: &Value, pits: &[u8]| choice(8, 1, &opened(rules.clone(), pits), Some(Duration::ZERO));
    assert_eq!([top(&json!({}), &[]), top(&json!({}), &[3])], [3, 6].map(Move::Sow));
    assert_eq!(top(&json!({"swap": "on"}), &[3, 6]), Move::Swap);
    let rules = json!({"swap": "on", "capture": "needs_opposite"});
    assert_eq!([top(&rules, &[]), top(&rules, &[3])], [3, 2].map(Move::Sow));
}

#[test]
fn under_the_swap_bots_take_a_strong_opening_and_avoid_making_one() {
    let rules = json!({"swap": "on"});
    for level in 2..=7 {
        let count = |pits: &[u8], mv: Move| {
            (0..10).filter(|seed| choice(level, *seed, &opened(rules.clone(), pits), None) == mv).count()
        };
        // Without the swap, pits 3 and 6 win by 10, and pit 1 loses by 14.
        assert_eq!(count(&[3, 6], Move::Swap), 10, "level {level}");
        assert!(count(&[3], Move::Sow(6)) <= 2, "level {level}");
        assert_eq!(count(&[1], Move::Swap), 0, "level {level}");
    }
}

#[test]
fn every_level_swaps_for_a_store_that_has_already_won() {
    let start = json!({"position": {"pits": [[1, 2, 2], [2, 1, 1]], "stores": [20, 0]}, "seat": 0});
    let start = game(json!({"game": "kalah", "rules": {"pits": 3, "swap": "on"}, "start": start}));
    for level in 1..=8 {
        assert_eq!(choice(level, 1, &after(&start, Seat::First, Move::Sow(1)), None), Move::Swap, "level {level}");
    }
}

/// Some openings end the game before the swap is offered, and some stores are too far apart for the pits to matter.
#[test]
fn under_the_swap_the_solver_and_level_8_agree_with_plain_minimax() {
    let mut random = StdRng::seed_from_u64(1);
    let (mut lines, mut games) = (String::new(), Vec::new());
    for number in 0..60 {
        let mut rows = [[0; 3]; 2];
        for seed in 0..random.random_range(2..9) {
            rows[seed % 2][random.random_range(0..3usize)] += 1;
        }
        let position = json!({"pits": rows, "stores": [random.random_range(0..9), random.random_range(0..9)]});
        let rules = json!({"pits": 3, "swap": "on", "capture": if number < 30 { "always" } else { "needs_opposite" }});
        let mut line = json!({"game": "kalah", "rules": rules, "start": {"position": position, "seat": number % 2}});
        let mut game = game(line.clone());
        let mut moves = Vec::new();
        while let Some(seat) = mover(&game).filter(|_| moves.len() < 3) {
            line["moves"] = json!(moves);
            lines += &format!("{line}\n");
            games.push(game.clone());
            let mv = any_move(&game, seat, &mut random);
            moves.push(json!({"seat": seat, "move": mv}));
            game = after(&game, seat, mv);
        }
    }
    let answers = json_lines(&run("solve - --memory 1", &no_tables(), &lines).ok());
    assert_eq!(answers.len(), games.len());
    assert!(answers.iter().any(|answer| answer["best"] == json!(["swap"])));
    let mut top = Bot::new(Level::TOP, &Tables::none(), 1);
    for ((game, answer), line) in games.iter().zip(answers).zip(lines.lines()) {
        let seat = mover(game).unwrap();
        let margin = |game: &Game| minimax(game, -99, 99) * if seat == Seat::First { 1 } else { -1 };
        assert_eq!(answer["margin"], margin(game), "{line}");
        let best = answer["best"][0].as_str().unwrap().parse().unwrap();
        assert_eq!(margin(&after(game, seat, best)), margin(game), "{line}");
        let chosen = top.choose(game, seat, None).unwrap();
        assert_eq!(margin(&after(game, seat, chosen)).signum(), margin(game).signum(), "{line}");
    }
}

#[test]
fn an_opening_turn_with_countless_lines_keeps_to_the_time_limit() {
    let row: Vec<u8> = (1..=12).rev().collect();
    let start = json!({"position": {"pits": [row, row], "stores": [0, 0]}, "seat": 0});
    let setup = json!({"game": "kalah", "rules": {"pits": 12, "swap": "on"}, "start": start});
    let answers = run("solve - --time-limit 50ms --threads 1 --memory 1", &no_tables(), &setup.to_string()).ok();
    assert_eq!(json_lines(&answers)[0]["exact"], false);
}

#[test]
fn the_measure_of_exactness_counts_the_books_positions_and_not_the_unproved() {
    let ran = run("kalah exactness --capture needs_opposite --games 1 --time-limit 1ms", &no_tables(), "");
    assert!(ran.err.contains("without kalah-6-needs_opposite"), "{}", ran.err);
    let count = |line: &str| line.split_whitespace().find_map(|word| word.parse::<u32>().ok()).unwrap();
    let [positions, exact, decided] = Vec::from_iter(ran.ok().lines().map(count))[..] else { panic!() };
    assert!(3 <= exact && exact <= decided && decided < positions, "{positions} {exact} {decided}");
}
