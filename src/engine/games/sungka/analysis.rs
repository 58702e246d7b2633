//! The value of each move in the last round: the solver proves what it can, and the search estimates the rest.

use super::{
    node::SungkaNode,
    solver::{Matrix, Proof, ROUNDING, Solver, successors},
};
use crate::{
    engine::{
        Valuation, Verdict,
        games::mancala,
        search::{self, Budget, Estimate, Node},
    },
    rules::{Seat, games::sungka::Sungka},
};

/// Who wins gets this many nodes for each one of the budget. Few positions use them.
const PROOF_SHARE: u64 = 2;

fn prove(solver: &mut Solver, game: &Sungka, budget: Budget) -> Matrix {
    solver.matrix(game, Budget { nodes: budget.nodes * PROOF_SHARE, ..budget.half_time() }, Matrix::is_exact)
}

pub(super) fn value_moves(solver: &mut Solver, game: &Sungka, seat: Seat, budget: Budget) -> Vec<Valuation> {
    let proofs = prove(solver, game, budget).entries;
    let children = search::children(&SungkaNode::of(game), seat);
    let half = Budget { nodes: budget.nodes / 2, ..budget };
    let estimates = search::estimate(&children, seat, half.half_time());
    let mut nodes = half.nodes;
    let value = |(at, successor): (usize, &Sungka)| {
        let (proof, child, estimate) = (proofs[at], &children[at], estimates[at]);
        if proof.is_exact() && proof.outcome(seat).is_none() {
            return Valuation::mixed(proof.bounds(seat)[0]);
        }
        let estimate = Estimate { exact: estimate.exact && !child.is_racing(), ..estimate };
        let moves_left = (children.len() - at) as u32;
        let share = if estimate.exact { 0 } else { nodes / u64::from(moves_left) };
        let (margin, _) = solver.margin(successor, seat, proof, Budget { nodes: share, ..budget.share(moves_left) });
        nodes = nodes.saturating_sub(margin.nodes);
        let value = mancala::valuation(child, estimate, margin);
        let [least, most] = proof.bounds(seat);
        match value.outcome {
            Some(_) => value,
            None => Valuation { margin: value.margin, ..Valuation::guessed(value.score.max(least).min(most)) },
        }
    };
    successors(game).iter().enumerate().map(value).collect()
}

/// Each seat's choices, against the other's best mix. None unless the position's value is proved.
pub(super) fn value_race(solver: &mut Solver, game: &Sungka, budget: Budget) -> Option<[Vec<Valuation>; 2]> {
    let matrix = prove(solver, game, budget);
    let proof = matrix.proof();
    let of_seat = |seat: Seat| {
        let mut replies = matrix.safest_mix(seat.other()).rows;
        // To a seat that is lost, every choice is as good as another.
        if proof.outcome(seat) == Some(Verdict::Win) {
            replies = vec![1.0 / replies.len() as f64; replies.len()];
        }
        matrix.lines(seat).iter().map(|line| value_choice(line, &replies, seat, proof)).collect()
    };
    proof.is_exact().then(|| Seat::each(of_seat))
}

/// `line` holds the choice's result against each reply, and `replies` their chances. A choice has an outcome if the
/// seat is sure of it, and the other can hold the seat to it.
fn value_choice(line: &[Proof], replies: &[f64], seat: Seat, position: Proof) -> Valuation {
    let worst = line.iter().map(|entry| entry.verdicts(seat)[0]).fold(Verdict::Win, Verdict::min);
    let best = line.iter().map(|entry| entry.verdicts(seat)[1]).fold(Verdict::Loss, Verdict::max);
    if worst == best.min(position.verdicts(seat)[1]) {
        return Valuation::proved(worst);
    }
    let expected = |end: usize| line.iter().zip(replies).map(|(entry, chance)| entry.bounds(seat)[end] * chance).sum();
    let [least, most]: [f64; 2] = [0, 1].map(expected);
    if most - least < ROUNDING { Valuation::mixed(least) } else { Valuation::guessed(least.midpoint(most)) }
}
