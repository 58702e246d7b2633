//! The value of every move of a position: proved where the budget allows, else estimated and marked so.

use std::{cmp::Reverse, time::Instant};

use super::{
    Tables, Valuation, Verdict,
    game_engine::GameEngine,
    games::{Engines, with_engine},
    search::{self, Budget, Equilibrium, Node, Turn},
};
use crate::rules::{Game, Move, Seat};

/// Every legal move of a position, valued.
#[derive(Clone, Debug)]
pub(crate) struct Analysis {
    /// The position's value, for seat 0.
    pub value: Valuation,
    /// By seat, then best first. Empty once the game is over.
    pub moves: Vec<ValuedMove>,
}

/// A legal move, and what it is worth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValuedMove {
    pub seat: Seat,
    pub mv: Move,
    /// For the seat that makes it.
    pub value: Valuation,
    /// Whether no other move of this seat is better.
    pub best: bool,
}

/// Keeps what it has proved from one position to the next.
pub(crate) struct Analyst {
    tables: Tables,
    engines: Engines,
}

impl Analyst {
    pub(crate) fn new(tables: &Tables) -> Analyst {
        Analyst { tables: tables.clone(), engines: Engines::default() }
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.tables
    }

    /// It doesn't look at a secret choice.
    pub(crate) fn analyse(&mut self, game: &Game, nodes: u64, deadline: Instant) -> Analysis {
        let seen = game.without_secret();
        let budget = Budget { deadline: Some(deadline), ..Budget::nodes(nodes) };
        let Some(mover) = seen.to_move().next() else {
            return Analysis {
                value: Valuation::at_end(game, Seat::First).expect("nobody is to move"),
                moves: Vec::new(),
            };
        };
        let values =
            with_engine!(self.engines, seen, (engine, game) => value_moves(engine, game, mover, &self.tables, budget));
        let mut moves = Vec::new();
        for (seat, values) in seen.to_move().zip(values) {
            let best = values.iter().map(|value| value.sort_key()).max();
            let valued =
                |(mv, value): (Move, Valuation)| ValuedMove { seat, mv, value, best: Some(value.sort_key()) == best };
            moves.extend(seen.legal(seat).zip(values).map(valued));
        }
        moves.sort_by_key(|valued| (valued.seat, Reverse(valued.value.sort_key())));
        let value = best_of(moves.iter().filter(|valued| valued.seat == mover).map(|valued| valued.value));
        moves.retain(|valued| game.is_to_move(valued.seat));
        Analysis { value: value.for_seat(mover), moves }
    }
}

/// The values of the moves of each seat that is to move, `mover` first.
fn value_moves<E: GameEngine>(
    engine: &mut E,
    game: &E::Game,
    mover: Seat,
    tables: &Tables,
    budget: Budget,
) -> Vec<Vec<Valuation>> {
    let node = E::node(game);
    match node.turn() {
        Turn::Both => engine.value_race(game, budget).unwrap_or_else(|| value_simultaneous_moves(&node, budget)).into(),
        _ => vec![engine.value_moves(game, mover, tables, budget)],
    }
}

/// A position is worth what its best move is, but that is proved only as far as no other move may be better.
pub(super) fn best_of(values: impl Iterator<Item = Valuation> + Clone) -> Valuation {
    let best = values.clone().max_by_key(|value| value.sort_key()).expect("a seat that is to move has a move");
    let is_worse = |other: Valuation| other.outcome.is_some() && other.outcome < best.outcome;
    if best.outcome != Some(Verdict::Win) && values.clone().any(|other| other.outcome.is_none()) {
        if values.clone().all(|other| other.outcome.is_some() || other.exact) {
            return Valuation::mixed(best.score);
        }
        return Valuation { margin: best.margin, ..Valuation::guessed(best.score) };
    }
    // A move whose result rests on chance may end with any margin.
    let is_known = |other: Valuation| other.exact && other.margin.is_some() == best.margin.is_some();
    Valuation { exact: values.into_iter().all(|other| is_known(other) || is_worse(other)), ..best }
}

/// Each seat's choices, against the other's best mix.
fn value_simultaneous_moves(node: &impl Node, budget: Budget) -> [Vec<Valuation>; 2] {
    let payoffs = search::chances(&search::pairs(node, Seat::First), Seat::First, budget);
    let Equilibrium { rows, columns, .. } = Equilibrium::of(&payoffs, node.moves(Seat::First).len());
    let payoff = |row: usize, column: usize| payoffs[row * columns.len() + column];
    let of_row = |row| columns.iter().enumerate().map(|(column, chance)| chance * payoff(row, column)).sum();
    let of_column = |column| rows.iter().enumerate().map(|(row, chance)| chance * (1.0 - payoff(row, column))).sum();
    [
        (0..rows.len()).map(of_row).map(Valuation::guessed).collect(),
        (0..columns.len()).map(of_column).map(Valuation::guessed).collect(),
    ]
}
