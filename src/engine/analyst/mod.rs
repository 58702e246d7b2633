//! The value of every move of a position: proved where the effort allows, else estimated and marked so.

mod review;
mod value;

use std::{cmp::Reverse, time::Instant};

pub(crate) use review::Review;
use serde::Serialize;
use utoipa::ToSchema;
pub(crate) use value::Valuation;

use super::{
    Tables,
    games::{
        kalah::solver::{Limit, Margin, Solver},
        watermelon::{
            node::Melon,
            values::{Value as Solved, may_repeat, move_values_in_play},
        },
    },
    search::{self, Effort, Estimate, Node, SURE, SungkaRound, UNIT, equilibrium::Equilibrium},
    solve::Verdict,
};
use crate::rules::{
    Game, Move, Seat, Variant,
    games::{kalah::Kalah, watermelon::Watermelon},
};

const MEMORY: usize = 64 << 20;
/// The Kalah solver gets this many nodes for each one of the search, since it settles what the search only guesses.
const PROOF_SHARE: u64 = 8;

/// Every legal move of a position, valued.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Analysis {
    /// The position's value, for seat 0.
    pub value: Valuation,
    /// By seat, then best first. Empty once the game is over.
    pub moves: Vec<ValuedMove>,
}

/// A legal move, and what it is worth.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub(crate) struct ValuedMove {
    pub seat: Seat,
    #[serde(rename = "move")]
    pub mv: Move,
    /// For the seat that makes it.
    pub value: Valuation,
    /// Whether no other move of this seat is better.
    pub best: bool,
}

/// Keeps its Kalah proofs from one position to the next.
pub(crate) struct Analyst {
    tables: Tables,
    solver: Option<Solver>,
}

impl Analyst {
    pub(crate) fn new(tables: &Tables) -> Analyst {
        Analyst { tables: tables.clone(), solver: None }
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.tables
    }

    /// It doesn't look at a secret choice.
    pub(crate) fn analyse(&mut self, game: &Game, nodes: u64, deadline: Instant) -> Analysis {
        let (seen, effort) = (game.without_secret(), Effort { deadline: Some(deadline), ..Effort::nodes(nodes) });
        let Some(mover) = seen.to_move().next() else {
            return Analysis {
                value: Valuation::at_end(game, Seat::First).expect("nobody is to move"),
                moves: Vec::new(),
            };
        };
        let values = match &seen.0 {
            Variant::Kalah(kalah) => [self.kalah(kalah, mover, effort), Vec::new()],
            Variant::Sungka(sungka) if seen.to_move().count() == 2 => race(&SungkaRound::of(sungka), effort),
            Variant::Sungka(sungka) => [sungka_turn(&SungkaRound::of(sungka), mover, effort), Vec::new()],
            Variant::Watermelon(watermelon) => [self.watermelon(watermelon, effort), Vec::new()],
        };
        let mut moves = Vec::new();
        for (seat, values) in seen.to_move().zip(values) {
            let best = values.iter().map(|value| value.merit()).max();
            let valued =
                |(mv, value): (Move, Valuation)| ValuedMove { seat, mv, value, best: Some(value.merit()) == best };
            moves.extend(seen.legal(seat).zip(values).map(valued));
        }
        moves.sort_by_key(|valued| (valued.seat, Reverse(valued.value.merit())));
        let value = best_of(moves.iter().filter(|valued| valued.seat == mover).map(|valued| valued.value));
        moves.retain(|valued| game.is_to_move(valued.seat));
        Analysis { value: value.for_seat(mover), moves }
    }

    fn kalah(&mut self, game: &Kalah, seat: Seat, effort: Effort) -> Vec<Valuation> {
        let children = search::children(game, seat);
        let estimates = search::estimate(&children, seat, effort.hurried());
        let solver = self.solver.get_or_insert_with(|| Solver::new(&self.tables, MEMORY));
        let mut nodes = effort.nodes * PROOF_SHARE;
        let value = |((child, estimate), left): ((&Kalah, Estimate), u32)| {
            let deadline = effort.share(left).deadline;
            let limit = Limit { nodes: Some(nodes / u64::from(left)), deadline, helpers: 0 };
            let proof = Margin::seen_by(seat, child, || solver.solve(child, limit));
            nodes = nodes.saturating_sub(proof.nodes);
            mancala_value(child, estimate, proof)
        };
        children.iter().zip(estimates).zip((1..=children.len() as u32).rev()).map(value).collect()
    }

    fn watermelon(&self, game: &Watermelon, effort: Effort) -> Vec<Valuation> {
        if let Some(moves) = move_values_in_play(&self.tables, game) {
            let solved = |(_, value): (Move, Solved)| match may_repeat(&self.tables, game, value) {
                true => Valuation::guessed(value.verdict().points()),
                false => Valuation { to_capture: value.to_capture(), ..Valuation::proved(value.verdict()) },
            };
            return moves.into_iter().map(solved).collect();
        }
        let children = search::children(&Melon::of(game), game.mover);
        let searched = |(child, Estimate { score, exact }): (&Melon, Estimate)| match score {
            0 if exact => Valuation::proved(Verdict::Draw),
            _ if score.abs() >= SURE => Valuation { exact: false, ..Valuation::proved(Verdict::of(score)) },
            _ => Valuation::guessed(child.expected_points(score)),
        };
        children.iter().zip(search::estimate(&children, game.mover, effort)).map(searched).collect()
    }
}

/// A position is worth what its best move is, but that is proved only as far as no other move may be better.
fn best_of(values: impl Iterator<Item = Valuation> + Clone) -> Valuation {
    let best = values.clone().max_by_key(|value| value.merit()).expect("a seat that is to move has a move");
    let is_worse = |other: Valuation| other.outcome.is_some() && other.outcome < best.outcome;
    if best.outcome != Some(Verdict::Win) && values.clone().any(|other| other.outcome.is_none()) {
        return Valuation { margin: best.margin, ..Valuation::guessed(best.score) };
    }
    Valuation { exact: values.into_iter().all(|other| other.exact || is_worse(other)), ..best }
}

fn mancala_value(node: &impl Node, estimate: Estimate, mut proof: Margin) -> Valuation {
    let guess = (f64::from(estimate.score % SURE) / f64::from(UNIT)).round() as i32;
    if estimate.exact {
        (proof.at_least, proof.at_most) = (guess, guess);
    } else if estimate.score >= SURE {
        proof.at_least = proof.at_least.max(1);
    } else if estimate.score <= -SURE {
        proof.at_most = proof.at_most.min(-1);
    }
    let margin = guess.clamp(proof.at_least, proof.at_most);
    let score = if margin == guess { estimate.score } else { margin * UNIT };
    let value = proof.verdict().map_or_else(|| Valuation::guessed(node.expected_points(score)), Valuation::proved);
    Valuation { exact: proof.exact().is_some(), margin: Some(margin), ..value }
}

fn sungka_turn(node: &SungkaRound, seat: Seat, effort: Effort) -> Vec<Valuation> {
    let (children, half) = (search::children(node, seat), Effort { nodes: effort.nodes / 2, ..effort });
    let winners = search::settle(&children, seat, half.hurried());
    let value = |((child, estimate), winner): ((&SungkaRound, Estimate), i32)| {
        let at_least = if winner >= SURE { 1 } else { -SURE };
        let at_most = if winner <= -SURE { -1 } else { SURE };
        // A later secret choice leaves the result to chance.
        let estimate = Estimate { exact: estimate.exact && !child.is_racing(), ..estimate };
        mancala_value(child, estimate, Margin { at_least, at_most, nodes: 0 })
    };
    children.iter().zip(search::estimate(&children, seat, half)).zip(winners).map(value).collect()
}

/// Each seat's choices, against the other's best mix.
fn race(node: &SungkaRound, effort: Effort) -> [Vec<Valuation>; 2] {
    let payoffs = search::chances(&search::pairs(node, Seat::First), Seat::First, effort);
    let Equilibrium { rows, columns, .. } = Equilibrium::of(&payoffs, node.moves(Seat::First).len());
    let payoff = |row: usize, column: usize| payoffs[row * columns.len() + column];
    let of_row = |row| columns.iter().enumerate().map(|(column, chance)| chance * payoff(row, column)).sum();
    let of_column = |column| rows.iter().enumerate().map(|(row, chance)| chance * (1.0 - payoff(row, column))).sum();
    [
        (0..rows.len()).map(of_row).map(Valuation::guessed).collect(),
        (0..columns.len()).map(of_column).map(Valuation::guessed).collect(),
    ]
}
