//! A finished match, move by move.

use std::time::Instant;

use super::{Analysis, Analyst, Valuation};
use crate::rules::{Game, Move, Seat, SeatMove};

const NODES_EACH: u64 = 400_000;
/// A seat that can expect this much is still in the game.
const STILL_IN_GAME: f64 = 0.45;

/// What the engine makes of a finished match.
#[derive(Clone, Debug)]
pub(crate) struct Review {
    /// For seat 0: the start's value, then one after each move.
    pub values: Vec<Valuation>,
    /// In the order played.
    pub moves: Vec<ReviewedMove>,
    /// The index in `moves` of the move that lost the game. None if nobody lost, or no one move did it.
    pub losing_move: Option<usize>,
}

/// A move that was played, beside the best that there was. Both values are for the seat that moved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ReviewedMove {
    pub seat: Seat,
    pub mv: Move,
    pub value: Valuation,
    /// The move itself, if none was better.
    pub best_move: Move,
    pub best_value: Valuation,
    pub judgement: Judgement,
}

/// By the expected points that a move gave away: under 0.1, 0.2, 0.4, or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Judgement {
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

impl ReviewedMove {
    fn new(SeatMove { seat, mv }: SeatMove, before: &Analysis) -> ReviewedMove {
        let mut choices = before.moves.iter().filter(|valued| valued.seat == seat);
        let played = choices.clone().find(|valued| valued.mv == mv).expect("the move was legal");
        let best = if played.best { played } else { choices.next().expect("the move was among them") };
        let judgement = match best.value.score - played.value.score {
            _ if played.best => Judgement::Best,
            ..0.1 => Judgement::Good,
            ..0.2 => Judgement::Inaccuracy,
            ..0.4 => Judgement::Mistake,
            _ => Judgement::Blunder,
        };
        ReviewedMove { seat, mv, value: played.value, best_move: best.mv, best_value: best.value, judgement }
    }

    fn cost(&self) -> f64 {
        self.best_value.score - self.value.score
    }
}

impl Analyst {
    /// `games` holds the start, then the game after each of `moves`.
    pub(crate) fn review(&mut self, games: &[Game], moves: &[SeatMove], loser: Option<Seat>, end: Instant) -> Review {
        // From the end backwards, so that what is proved of each position helps with the one before.
        let analyse = |(left, game): (usize, &Game)| {
            let now = Instant::now();
            let time = end.saturating_duration_since(now) * 2 / (left as u32 + 2);
            self.analyse(game, NODES_EACH, now + time)
        };
        let mut analyses: Vec<Analysis> = games.iter().enumerate().rev().map(analyse).collect();
        analyses.reverse();
        let values: Vec<Valuation> = analyses.iter().map(|analysis| analysis.value).collect();
        let moves: Vec<_> = moves.iter().zip(&analyses).map(|(mv, before)| ReviewedMove::new(*mv, before)).collect();
        let stood_worse = |seat: &Seat| values.last().is_some_and(|value| value.for_seat(*seat).score < STILL_IN_GAME);
        let losing_move = loser.filter(stood_worse).and_then(|loser| losing_move(&moves, loser));
        Review { values, moves, losing_move }
    }
}

/// The costliest move since the loser was last in the game.
fn losing_move(moves: &[ReviewedMove], loser: Seat) -> Option<usize> {
    let last_chance =
        moves.iter().rposition(|mv| mv.seat == loser && mv.best_value.score >= STILL_IN_GAME).unwrap_or(0);
    let errors = moves.iter().enumerate().skip(last_chance).filter(|(_, mv)| mv.seat == loser && mv.cost() >= 0.05);
    errors.max_by(|(_, first), (_, second)| first.cost().total_cmp(&second.cost())).map(|(at, _)| at)
}
