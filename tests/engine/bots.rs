use std::{collections::HashSet, time::Duration};

use melonpit::{
    engine::{Bot, Level, Tables},
    rules::{Game, GameKind, Move, Seat},
};
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use serde_json::{Value, json};

use crate::support::{SMALL_TABLES, after, any_move, game, json_lines, minimax, mover, run};

fn bot(level: u8, seed: u64) -> Bot {
    Bot::new(Level::new(level).unwrap(), &Tables::none(), seed)
}

fn play_out(mut game: Game, mut choose: impl FnMut(&Game, Seat) -> Move) -> (Option<Seat>, Vec<Move>) {
    let mut moves = Vec::new();
    while let Some(seat) = mover(&game) {
        moves.push(choose(&game, seat));
        game.play(seat, *moves.last().unwrap()).unwrap();
    }
    (game.outcome().unwrap().winner, moves)
}

#[test]
fn every_level_plays_every_option_legally_even_with_no_time() {
    let defaults = GameKind::ALL.iter().map(|kind| json!({"game": kind}));
    let extremes = [
        json!({"game": "kalah", "rules": {"pits": 3, "seeds": 1}}),
        json!({"game": "kalah", "rules": {"pits": 12, "seeds": 12, "capture": "needs_opposite"}}),
        json!({"game": "sungka", "rules": {"pits": 9, "seeds": 9, "opening": "first_stopped", "capture": "always"}}),
        json!({"game": "sungka", "rules": {"pits": 5, "seeds": 2, "rounds": 4, "capture": "after_lap"}}),
        json!({"game": "watermelon", "rules": {"setup": "fixed"}}),
    ];
    for setup in defaults.chain(extremes) {
        for level in [1, 3, 5, 7] {
            let mut bots = [bot(level, 1), bot(level + 1, 2)];
            let time = Some(Duration::from_micros(u64::from(level - 1) * 50));
            let (_, moves) = play_out(game(setup.clone()), |game, seat| bots[seat].choose(game, seat, time).unwrap());
            assert!(moves.len() > 1, "{setup}");
        }
    }
    assert_eq!(bot(1, 0).choose(&game(json!({"game": "kalah"})), Seat::Second, None), None);
}

#[test]
fn a_seed_decides_the_game_and_seeds_vary_it() {
    let played = |seed| {
        let mut bot = bot(3, seed);
        play_out(game(json!({"game": "kalah"})), |game, seat| bot.choose(game, seat, None).unwrap()).1
    };
    assert_eq!(played(1), played(1));
    assert_eq!((0..20).map(played).collect::<HashSet<_>>().len(), 20);
}

#[test]
fn in_the_race_a_bot_mixes_its_pits_and_ignores_the_secret() {
    let start = game(json!({"game": "sungka"}));
    let choices = |game: &Game| {
        let mut bot = bot(2, 5);
        (0..60).map(|_| bot.choose(game, Seat::Second, None).unwrap()).collect::<Vec<_>>()
    };
    let unseen = choices(&start);
    // Pit 1 beats pit 6, which beats pit 7, which beats pit 1.
    assert_eq!(unseen.iter().copied().collect::<HashSet<_>>(), [1, 6, 7].map(Move::Sow).into());
    assert_eq!(choices(&after(&start, Seat::First, Move::Sow(1))), unseen);
}

#[test]
fn level_8_opens_sungka_with_the_proved_odds_even_with_no_time() {
    let start = game(json!({"game": "sungka"}));
    let mut bot = bot(8, 1);
    for (seat, in_37) in [(Seat::First, [16, 10, 11]), (Seat::Second, [8, 16, 13])] {
        let choices: Vec<Move> = (0..370).map(|_| bot.choose(&start, seat, Some(Duration::ZERO)).unwrap()).collect();
        let counts = [1, 6, 7].map(|pit| choices.iter().filter(|mv| **mv == Move::Sow(pit)).count());
        assert_eq!(counts.iter().sum::<usize>(), 370);
        assert!(counts.iter().zip(in_37).all(|(count, share)| count.abs_diff(share * 10) < 30), "{counts:?}");
    }
}

#[test]
fn level_8_never_lets_a_small_mancala_win_or_draw_slip() {
    let mut random = StdRng::seed_from_u64(1);
    let mut bot = bot(8, 1);
    for setup in [
        json!({"game": "kalah", "rules": {"pits": 3, "seeds": 3}}),
        json!({"game": "kalah", "rules": {"pits": 4, "seeds": 2, "capture": "needs_opposite"}}),
        json!({"game": "sungka", "rules": {"pits": 5, "seeds": 1, "opening": "alternate"}}),
    ] {
        for _ in 0..3 {
            play_out(game(setup.clone()), |game, seat| {
                let mv = bot.choose(game, seat, None).unwrap();
                assert_eq!(minimax(&after(game, seat, mv), -1, 1).signum(), minimax(game, -1, 1).signum(), "{game:?}");
                any_move(game, seat, &mut random)
            });
        }
    }
}

#[test]
fn with_tables_level_8_gets_all_that_a_watermelon_position_is_worth() {
    let tables = Tables::open(&*SMALL_TABLES).unwrap();
    let mut random = StdRng::seed_from_u64(1);
    let setup = |number| {
        let (pieces, to_place) = if number % 4 == 0 { ("01", [3, 3]) } else { ("00001111", [0, 0]) };
        let mut board: Vec<char> = format!("{pieces:.<21}").chars().collect();
        board.shuffle(&mut random);
        let position = json!({"board": String::from_iter(board), "to_place": to_place});
        json!({"game": "watermelon", "start": {"position": position, "seat": 0}})
    };
    let setups: Vec<Value> = (0..16).map(setup).collect();
    let input: String = setups.iter().map(|setup| format!("{setup}\n")).collect();
    let mut perfect = Bot::new(Level::TOP, &tables, 1);
    let mut rival = bot(3, 1);
    let mut swindles = 0;
    for (setup, answer) in setups.into_iter().zip(json_lines(&run("solve -", &SMALL_TABLES, &input).ok())) {
        let own = if answer["outcome"] == "loss" { Seat::Second } else { Seat::First };
        let (winner, _) = play_out(game(setup.clone()), |game, seat| {
            if seat == own { &mut perfect } else { &mut rival }.choose(game, seat, None).unwrap()
        });
        assert!(winner == Some(own) || (winner.is_none() && answer["outcome"] == "draw"), "{setup}");
        swindles += usize::from(winner.is_some() && answer["outcome"] == "draw");
    }
    assert!(swindles > 0, "it should win some drawn games");
}
