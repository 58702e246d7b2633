//! The solver against searches that use nothing but the rules.

use std::collections::HashMap;

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use serde_json::{Value, json};

use super::{
    book::BOOK,
    bot, solution,
    solver::{Matrix, Proof, Solver, after, checker::Checker, successors},
};
use crate::{
    engine::{
        Rng, Verdict,
        level::Style,
        search::{Budget, Equilibrium},
        solution::SolveOptions,
    },
    rules::{Game, Move, Rules, Seat, Variant, games::sungka::Sungka},
};

pub(super) const CAPTURES: [&str; 3] = ["needs_opposite", "always", "after_lap"];
pub(super) const OPENINGS: [&str; 3] = ["longest", "first_stopped", "alternate"];
const MARGINS: SolveOptions =
    SolveOptions { deadline: None, threads: 1, memory: 0, margins: true, on_missing_table: |_| {} };

pub(super) fn sungka(setup: Value) -> Sungka {
    let Variant::Sungka(game) = Game::new(&serde_json::from_value(setup).unwrap()).unwrap().0 else { unreachable!() };
    game
}

fn in_play(game: &Sungka) -> u16 {
    Seat::BOTH.iter().map(|seat| game.board.row(*seat).iter().sum::<u16>() + game.in_hand()[*seat]).sum()
}

fn lead(game: &Sungka, seat: Seat) -> i32 {
    i32::from(game.board.stores()[seat]) - i32::from(game.board.stores()[seat.other()])
}

#[derive(Default)]
struct Minimax(HashMap<(Sungka, Seat, i32), bool>);

impl Minimax {
    /// Whether the seat is sure of the margin, if it always chooses first.
    fn reaches(&mut self, game: &Sungka, seat: Seat, margin: i32) -> bool {
        let (spare, in_play) = (lead(game, seat) - margin, i32::from(in_play(game)));
        if spare >= in_play || spare < -in_play {
            return spare >= in_play;
        } else if let Some(known) = self.0.get(&(*game, seat, margin)) {
            return *known;
        }
        let is_own = game.is_to_move(seat);
        let mover = if is_own { seat } else { seat.other() };
        let mut moves = game.moves(mover).into_iter().rev();
        let answer = moves.any(|mv| self.reaches(&after(game, mover, mv), seat, margin) == is_own) == is_own;
        self.0.insert((*game, seat, margin), answer);
        answer
    }

    fn assert_best_margin(&mut self, game: &Sungka, seat: Seat, margin: i32) {
        assert!(self.reaches(game, seat, margin) && !self.reaches(game, seat, margin + 1), "{margin}: {game:?}");
    }

    fn outcome(&mut self, game: &Sungka) -> Option<Verdict> {
        let [first, second] =
            Seat::each(|seat| [1, 0].into_iter().find(|margin| self.reaches(game, seat, *margin)).unwrap_or(-1));
        (first == -second).then_some(Verdict::of(first))
    }

    fn points(&mut self, game: &Sungka) -> f64 {
        match self.outcome(game) {
            Some(outcome) => outcome.points(),
            None => {
                let points: Vec<f64> = successors(game).iter().map(|next| self.points(next)).collect();
                let height = if game.is_to_move(Seat::First) { game.moves(Seat::First).len() } else { 1 };
                Equilibrium::of(&points, height).value
            }
        }
    }
}

#[test]
fn races_agree_with_plain_minimax() {
    // One solver, with little memory, for all rules.
    let mut solver = Solver::new(1 << 16).without_endgame_search();
    let mut mixed = 0;
    for (capture, opening) in CAPTURES.into_iter().flat_map(|capture| OPENINGS.map(|opening| (capture, opening))) {
        let mut minimax = Minimax::default();
        let game =
            sungka(json!({"game": "sungka", "rules": {"pits": 5, "seeds": 1, "capture": capture, "opening": opening}}));
        let solved = solution::solve(&mut solver, &game, &MARGINS);
        assert!(solved.exact && (solved.score.unwrap() - minimax.points(&game)).abs() < 1e-9, "{game:?}");
        assert_eq!(solved.outcome, minimax.outcome(&game), "{game:?}");
        mixed += usize::from(solved.outcome.is_none());
        assert_eq!(solved.pairs.len(), if opening == "alternate" { 0 } else { 25 });
        for ((_, pair), next) in solved.pairs.iter().zip(successors(&game)) {
            assert!((pair.score.unwrap() - minimax.points(&next)).abs() < 1e-9, "{next:?}");
            assert_eq!(pair.outcome, minimax.outcome(&next), "{next:?}");
            let [least, most] = pair.bounds.unwrap_or_else(|| [pair.margin.unwrap(); 2]);
            minimax.assert_best_margin(&next, Seat::First, least);
            minimax.assert_best_margin(&next, Seat::Second, -most);
        }
    }
    assert!(mixed > 0);
}

#[test]
fn last_rounds_agree_with_plain_minimax() {
    let mut rng = Rng::seed_from_u64(1);
    let mut solvers = [Solver::new(1 << 16), Solver::new(1 << 16).without_endgame_search()];
    let mut burnt = 0;
    for number in 0..54 {
        let rules = json!({
            "pits": rng.random_range(5..=9), "seeds": rng.random_range(1..=4), "rounds": 1 + number % 2,
            "capture": CAPTURES[number % 3], "opening": OPENINGS[number / 3 % 3],
        });
        let mut game = sungka(json!({"game": "sungka", "rules": rules}));
        let most_shells = if game.board.pits() < 7 { 8 } else { 5 };
        while game.outcome().is_none() && (game.round < game.rounds || in_play(&game) > most_shells) {
            game = *successors(&game).choose(&mut rng).unwrap();
        }
        let Some((seat, _)) = game.lone_mover() else { continue };
        let mut minimax = Minimax::default();
        burnt += usize::from(game.board.burnt != [0, 0]);
        for solver in &mut solvers {
            let solved = solution::solve(solver, &game, &MARGINS);
            minimax.assert_best_margin(&game, seat, solved.margin.unwrap());
            assert_eq!(solved.outcome, solved.margin.map(Verdict::of));
            assert!(minimax.reaches(&after(&game, seat, solved.best[0]), seat, solved.margin.unwrap()), "{game:?}");
        }
    }
    assert!(burnt > 5, "{burnt}");
}

#[test]
fn more_shells_than_a_packed_board_holds_agree_with_plain_minimax() {
    let position = json!({"pits": [[0, 1, 0, 0, 270], [1, 0, 0, 2, 0]], "stores": [0, 0]});
    let game = sungka(json!({"game": "sungka", "rules": {"pits": 5}, "start": {"position": position, "seat": 0}}));
    let (margin, _) = Solver::new(1 << 16).margin(&game, Seat::First, Proof::of_score(0.5), Budget::nodes(300));
    assert!(margin.at_least > -274 && Minimax::default().reaches(&game, Seat::First, margin.at_least), "{margin:?}");
}

#[test]
fn what_a_short_search_proves_is_true() {
    let game = sungka(json!({"game": "sungka"}));
    let mut open = 0;
    for nodes in [0, 300, 10_000] {
        let matrix = Solver::new(1 << 20).matrix(&game, Budget::nodes(nodes), Matrix::is_exact);
        let [least, most] = matrix.proof().bounds(Seat::First);
        assert!(least < 21.0 / 37.0 && most > 21.0 / 37.0 && matrix.proof().outcome(Seat::First).is_none());
        for (entry, next) in matrix.entries.iter().zip(successors(&game)) {
            let [least, most] = entry.bounds(Seat::First);
            assert!((least - 1e-6..most + 1e-6).contains(&BOOK[&next].bounds(Seat::First)[0]), "{next:?}");
            open += usize::from(!entry.is_exact());
        }
    }
    assert!((49..3 * 49).contains(&open));
}

/// With `MELONPIT_TEST_WHOLE_BOOK` set, it checks every entry.
#[test]
fn the_book_is_proved_again() {
    let mut checker = Checker::new(64 << 20);
    let start = Sungka::standard();
    let games: Vec<Sungka> = match std::env::var_os("MELONPIT_TEST_WHOLE_BOOK") {
        Some(_) => BOOK.keys().copied().collect(),
        None => [(1, 6), (6, 1), (6, 7), (7, 6), (7, 1), (2, 5), (3, 7), (5, 5)].map(|pits| pair(&start, pits)).into(),
    };
    for game in games {
        let points = checker.points(&game, BOOK[&game]);
        assert!((points - BOOK[&game].bounds(Seat::First)[0]).abs() < 1e-8, "{game:?}");
    }
    println!("checked {} positions", checker.positions());
}

fn pair(game: &Sungka, (first, second): (u8, u8)) -> Sungka {
    after(&after(game, Seat::First, Move::Sow(first)), Seat::Second, Move::Sow(second))
}

#[test]
fn the_top_level_wins_a_won_pair_however_badly_its_search_ranks() {
    let mut rng = Rng::seed_from_u64(1);
    let style = Style { budget: Budget { depth: 1, ..Budget::nodes(100) }, noise: 1e5 };
    let mut solver = Solver::new(1 << 22).knowing(&BOOK);
    for (pits, winner) in [((1, 6), Seat::First), ((7, 6), Seat::Second), ((7, 1), Seat::First)] {
        let mut game = pair(&Sungka::standard(), pits);
        while let Some(seat) = game.first_to_move().filter(|_| lead(&game, winner) <= in_play(&game).into()) {
            let (seat, mv) = match (game.is_to_move(winner), game.is_to_move(winner.other())) {
                (true, true) => (winner, bot::choose_secretly(&mut solver, &game, winner, style, &mut rng).unwrap()),
                (true, false) => (winner, bot::choose(&mut solver, &game, winner, style, &mut rng)),
                _ => (seat, *game.moves(seat).choose(&mut rng).unwrap()),
            };
            game = after(&game, seat, mv);
            if game.secret().is_some() {
                game = *successors(&game).choose(&mut rng).unwrap();
            }
        }
        assert!(lead(&game, winner) > in_play(&game).into(), "{pits:?}");
    }
}
