use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use rand::{SeedableRng, seq::IteratorRandom};
use serde_json::{Value, json};

use super::*;
use crate::{
    engine::{Analyst, Rng, Tables, Valuation, Verdict},
    rules::{Game, Move, Seat, SeatMove},
};

/// Enough to solve the small boards of these tests.
const PLENTY: u64 = 50_000;

/// `next` gives each move, until the game is over or it gives none. Then the seat to move resigns.
fn played(setup: Value, mut next: impl FnMut(&Game, Seat) -> Option<Move>) -> FinishedMatch {
    let mut game = Game::new(&serde_json::from_value(setup).unwrap()).unwrap();
    let mut finished = FinishedMatch { games: vec![game.clone()], moves: Vec::new(), given_moves: 0, loser: None };
    loop {
        let Some(seat) = game.to_move().next() else { break };
        let Some(mv) = next(&game, seat) else { return FinishedMatch { loser: Some(seat), ..finished } };
        game.play(seat, mv).unwrap();
        finished.games.push(game.clone());
        finished.moves.push(SeatMove { seat, mv });
    }
    FinishedMatch { loser: game.outcome().unwrap().winner.map(Seat::other), ..finished }
}

fn line(setup: Value, moves: &str) -> FinishedMatch {
    let mut moves = moves.split_whitespace();
    played(setup, |_, _| moves.next().map(|mv| mv.parse().unwrap()))
}

fn at_random(setup: Value, seed: u64) -> FinishedMatch {
    let mut rng = Rng::seed_from_u64(seed);
    played(setup, |game, seat| game.legal(seat).choose(&mut rng))
}

fn far_off() -> Instant {
    Instant::now() + Duration::from_secs(36_000)
}

fn review(finished: &FinishedMatch, nodes: u64) -> Review {
    Analyst::new(&Tables::none()).review(finished, None, nodes, far_off()).0
}

/// Pit 3 wins by 4, and pit 1 loses by 2.
fn small_kalah() -> Value {
    let start = json!({"position": {"pits": [[2, 0, 1], [2, 0, 1]], "stores": [0, 0]}, "seat": 0});
    json!({"game": "kalah", "rules": {"pits": 3}, "start": start})
}

/// Plain minimax, for games in which the seats take turns.
#[derive(Default)]
struct Minimax(HashMap<String, i32>);

impl Minimax {
    fn margin(&mut self, game: &Game, seat: Seat) -> i32 {
        let Some(mover) = game.to_move().next() else { return Valuation::at_end(game, seat).unwrap().margin.unwrap() };
        let key = format!("{game:?}");
        let best = self.0.get(&key).copied();
        let best = best.unwrap_or_else(|| game.legal(mover).map(|mv| self.after(game, mover, mv)).max().unwrap());
        self.0.insert(key, best);
        if mover == seat { best } else { -best }
    }

    fn after(&mut self, game: &Game, seat: Seat, mv: Move) -> i32 {
        let mut after = game.clone();
        after.play(seat, mv).unwrap();
        self.margin(&after, seat)
    }
}

#[test]
fn the_kalah_rout_of_43_to_5_is_judged_by_seeds() {
    let rout = line(json!({"game": "kalah"}), "3 6 1 4 2 6 2 6 1 6 4 2 4 2 5 1 6");
    let review = review(&rout, 2_000);
    assert_eq!(review.values.last().unwrap().margin, Some(43 - 5));
    let defeat = review.defeat.unwrap();
    assert_eq!((defeat.seat, defeat.cause, review.losing_move), (Seat::Second, DefeatCause::Seat, None));
    assert_eq!((defeat.advice.kind, defeat.advice.ply), (AdviceKind::BetterMove, review.costliest[0]));

    // Pit 6 loses by 34 and pit 3 by 16, so no points were given away.
    let worst = &review.moves[9];
    assert_eq!((worst.judgement, worst.seeds.unwrap().judgement), (Judgement::Good, Judgement::Blunder));
    let better = worst.better.as_ref().unwrap();
    assert_eq!((better.mv, better.gain), (Move::Sow(3), Gain::Seeds));
    assert!(review.costliest.contains(&9));
}

#[test]
fn the_sungka_rout_of_95_to_3_was_decided_by_the_race() {
    let moves = "6 7 3 7 4 7 5 5 4 4 7 3 7 4 6 3 7 3 4 3 6 6 3 7 7 2 2 4 1 1 5 2 3 4 5 6 7";
    let review = review(&line(json!({"game": "sungka"}), moves), 2_000);
    assert_eq!(review.values.last().unwrap().margin, Some(95 - 3));
    let defeat = review.defeat.unwrap();
    assert_eq!((defeat.seat, defeat.cause, defeat.proved), (Seat::Second, DefeatCause::Race, true));
    assert_eq!((defeat.advice.kind, defeat.advice.ply, review.costliest[0]), (AdviceKind::BetterMove, 1, 1));
    let (choice, better) = (&review.moves[1], review.moves[1].better.as_ref().unwrap());
    assert_eq!((choice.against, better.gain), (Some(Move::Sow(6)), Gain::Reply));
    assert_eq!(better.value.outcome, Some(Verdict::Win));
    assert_eq!(review.moves[25].better.as_ref().map(|better| better.gain), Some(Gain::Seeds));
}

#[test]
fn whatever_is_called_proved_agrees_with_minimax() {
    let sungka_start = json!({"position": {"pits": [[1, 0, 2, 0, 1], [0, 1, 0, 2, 1]], "stores": [0, 0]}, "seat": 0});
    let (mut facts, mut estimates) = (0, 0);
    for setup in [
        json!({"game": "kalah", "rules": {"pits": 3, "seeds": 2}}),
        json!({"game": "kalah", "rules": {"pits": 3, "seeds": 2, "swap": "on", "capture": "needs_opposite"}}),
        json!({"game": "sungka", "rules": {"pits": 5}, "start": sungka_start}),
    ] {
        let mut truth = Minimax::default();
        let mut analyst = Analyst::new(&Tables::none());
        // The smallest budgets go first, while the analyst remembers no proofs.
        for (seed, nodes) in (0..).zip([1, 1, 1, 4, 4, 4, 16, 16, 64, 64, PLENTY, PLENTY]) {
            let finished = at_random(setup.clone(), seed);
            let (review, _) = analyst.review(&finished, None, nodes, far_off());
            for (made, game) in review.moves.iter().zip(&finished.games) {
                check_move(made, game, &mut truth);
                *if made.proved { &mut facts } else { &mut estimates } += 1;
            }
            check_defeat(&review, &finished, &mut truth);
            assert!(nodes < PLENTY || review.defeat.is_none_or(|defeat| defeat.proved && defeat.advice.proved));
        }
    }
    assert!(facts > 100 && estimates > 5, "{facts} facts and {estimates} estimates");
}

fn check_move(made: &ReviewedMove, game: &Game, truth: &mut Minimax) {
    let (most, margin) = (truth.margin(game, made.seat), truth.after(game, made.seat, made.mv));
    assert!(made.value.outcome.is_none_or(|outcome| outcome == Verdict::of(margin)), "{made:?}");
    let is_blunder = Verdict::of(most) > Verdict::of(margin);
    assert!(!made.proved || is_blunder == (made.judgement == Judgement::Blunder), "{made:?}");
    let seeds = made.seeds.unwrap();
    assert!(!seeds.proved || seeds.lost == most.abs_diff(margin), "{made:?}");
    assert_eq!(made.best_move, made.better.as_ref().map_or(made.mv, |better| better.mv));
    let Some(better) = made.better.as_ref().filter(|better| better.proved) else { return };
    let mut worth = |mv| match (better.gain, truth.after(game, made.seat, mv)) {
        (Gain::Outcome, margin) => margin.signum(),
        (_, margin) => margin,
    };
    let best = worth(better.mv);
    assert!(best > worth(made.mv), "{made:?}");
    assert!(better.as_good.iter().all(|equal| !equal.proved || worth(equal.mv) >= best), "{made:?}");
    if seeds.proved && game.legal(made.seat).filter(|mv| worth(*mv) == best).count() > 1 {
        assert!(!better.as_good.is_empty(), "{made:?}");
    }
}

fn check_defeat(review: &Review, finished: &FinishedMatch, truth: &mut Minimax) {
    assert_eq!(review.defeat.map(|defeat| defeat.seat), finished.loser);
    let Some(Defeat { seat, cause, proved, advice }) = review.defeat else { return };
    let last_chance = finished.games.iter().rposition(|game| truth.margin(game, seat) >= 0);
    assert!(!review.losing_move_proved || review.losing_move == last_chance, "{review:?}");
    let expected = if last_chance.is_some() { DefeatCause::Move } else { DefeatCause::Seat };
    assert!(!proved || cause == expected, "{review:?}");
    let mut own = finished.moves.iter().zip(&finished.games).filter(|(made, _)| made.seat == seat);
    match advice.kind {
        AdviceKind::BetterMove => finished.games[advice.ply].check(seat, advice.mv.unwrap()).unwrap(),
        AdviceKind::NothingBetter => {
            assert!(
                !advice.proved || own.all(|(made, game)| truth.after(game, seat, made.mv) == truth.margin(game, seat))
            );
        }
        AdviceKind::PlayOn => panic!("the game was lost on the board"),
    }
}

#[test]
fn a_better_simultaneous_choice_never_loses_to_the_one_that_was_made() {
    let setup = json!({"game": "sungka", "rules": {"pits": 5, "seeds": 1}});
    let mut analyst = Analyst::new(&Tables::none());
    let mut advised = 0;
    for seed in 0..6 {
        let finished = at_random(setup.clone(), seed);
        let (review, _) = analyst.review(&finished, None, 3_000, far_off());
        for (made, game) in review.moves.iter().zip(&finished.games) {
            let Some((theirs, better)) = made.against.zip(made.better.as_ref()) else { continue };
            let others = better.as_good.iter().map(|equal| equal.mv).chain([better.mv, made.best_move]);
            for mv in others.filter(|mv| *mv != made.mv) {
                let mut after = game.without_secret();
                after.play(made.seat, mv).unwrap();
                after.play(made.seat.other(), theirs).unwrap();
                let value = analyst.analyse_until(&after, 3_000, far_off()).value.for_seat(made.seat);
                assert!(value.score > 0.0, "{mv} against {theirs}: {made:?}");
                advised += 1;
            }
        }
    }
    assert!(advised > 0);
}

#[test]
fn perfect_play_from_a_lost_seat_is_told_so() {
    let mut truth = Minimax::default();
    let perfect = played(small_kalah(), |game, seat| game.legal(seat).max_by_key(|mv| truth.after(game, seat, *mv)));
    let review = review(&perfect, PLENTY);
    let advice = Advice { kind: AdviceKind::NothingBetter, ply: 0, mv: None, proved: true };
    assert_eq!(review.defeat, Some(Defeat { seat: Seat::Second, cause: DefeatCause::Seat, proved: true, advice }));
    assert_eq!((review.losing_move, review.costliest), (None, vec![]));
}

#[test]
fn a_game_given_up_in_a_fair_position_is_to_be_played_on() {
    let mut resigned = line(small_kalah(), "");
    let advice = Advice { kind: AdviceKind::PlayOn, ply: 0, mv: Some(Move::Sow(3)), proved: true };
    let defeat = Defeat { seat: Seat::First, cause: DefeatCause::OffBoard, proved: true, advice };
    assert_eq!(review(&resigned, PLENTY).defeat, Some(defeat));

    resigned = FinishedMatch { loser: Some(Seat::First), ..line(json!({"game": "watermelon"}), "u") };
    let Defeat { cause, proved, advice, .. } = review(&resigned, 1).defeat.unwrap();
    assert_eq!((cause, proved), (DefeatCause::OffBoard, false));
    assert_eq!(advice, Advice { kind: AdviceKind::PlayOn, ply: 1, mv: None, proved: false });
}

#[test]
fn nobody_is_blamed_for_a_given_move() {
    let mut truth = Minimax::default();
    let mut first = Some(Move::Sow(1));
    let best =
        |game: &Game, seat| first.take().or_else(|| game.legal(seat).max_by_key(|mv| truth.after(game, seat, *mv)));
    let finished = played(small_kalah(), best);
    let blamed = review(&finished, PLENTY);
    assert_eq!((blamed.losing_move, blamed.losing_move_proved), (Some(0), true));
    let excused = review(&FinishedMatch { given_moves: 1, ..finished }, PLENTY);
    assert_eq!((excused.losing_move, excused.defeat.unwrap().cause), (None, DefeatCause::Seat));
    assert!(excused.costliest.is_empty());
}

#[test]
fn a_review_with_no_time_says_so_and_keeps_what_an_earlier_one_proved() {
    let finished = at_random(json!({"game": "kalah", "rules": {"pits": 4, "seeds": 2}}), 1);
    let make = |earlier, end| Analyst::new(&Tables::none()).review(&finished, earlier, PLENTY, end);
    let (full, basis) = make(None, far_off());
    assert!(basis.cut_short == 0 && full.values.iter().all(|value| value.exact));
    let (hurried, hurried_basis) = make(None, Instant::now());
    assert!(hurried_basis.cut_short > 0 && hurried_basis.proofs < basis.proofs && hurried.values != full.values);
    let (helped, _) = make(Some(&full), Instant::now());
    assert_eq!(helped.values, full.values);
}
