//! The pairs of choices that take longest to prove in the default game, as `melonpit solve` answered them.

use std::{collections::HashMap, sync::LazyLock};

use serde::Deserialize;

use super::solver::{Proof, after};
use crate::{
    engine::Verdict,
    rules::{Move, Rules, Seat, SeatMove, games::sungka::Sungka},
};

/// Each line is the default game after some moves, with both seats to choose.
const QUESTIONS: &str = include_str!("data/questions.jsonl");
const ANSWERS: &str = include_str!("data/answers.jsonl");

#[derive(Deserialize)]
struct Question {
    moves: Vec<SeatMove>,
}

#[derive(Deserialize)]
struct Answer {
    pairs: Vec<Pair>,
}

#[derive(Deserialize)]
struct Pair {
    moves: [Move; 2],
    outcome: Option<String>,
    score: f64,
}

pub(super) static BOOK: LazyLock<HashMap<Sungka, Proof>> = LazyLock::new(|| {
    let mut book = HashMap::new();
    for (question, answer) in QUESTIONS.lines().zip(ANSWERS.lines()) {
        let Question { moves } = serde_json::from_str(question).expect("the book's questions are valid");
        let Answer { pairs } = serde_json::from_str(answer).expect("the book's answers are exact");
        let game = moves.iter().fold(Sungka::standard(), |game, made| after(&game, made.seat, made.mv));
        for Pair { moves, outcome, score } in pairs {
            let chosen = Seat::BOTH.into_iter().fold(game, |game, seat| after(&game, seat, moves[seat]));
            let outcome = outcome.map(|_| Verdict::of((score * 2.0) as i32 - 1));
            book.insert(chosen, outcome.map_or_else(|| Proof::of_score(score), Proof::of_outcome));
        }
    }
    book
});
