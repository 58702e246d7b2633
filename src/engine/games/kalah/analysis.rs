//! The value of each move: the search estimates it, and the solver proves what it can.

use super::solver::{Limit, Solver, margin_for};
use crate::{
    engine::{
        Valuation,
        games::mancala,
        search::{self, Budget, Estimate},
    },
    rules::{Seat, games::kalah::Kalah},
};

/// The solver gets this many nodes for each one of the search, since it settles what the search only guesses.
const PROOF_SHARE: u64 = 8;

pub(super) fn value_moves(solver: &mut Solver, game: &Kalah, seat: Seat, budget: Budget) -> Vec<Valuation> {
    let children = search::children(game, seat);
    let estimates = search::estimate(&children, seat, budget.half_time());
    let mut nodes = budget.nodes * PROOF_SHARE;
    let value = |((child, estimate), moves_left): ((&Kalah, Estimate), u32)| {
        let deadline = budget.share(moves_left).deadline;
        let limit = Limit { nodes: Some(nodes / u64::from(moves_left)), deadline, helpers: 0 };
        let proof = margin_for(seat, child, || solver.solve(child, limit));
        nodes = nodes.saturating_sub(proof.nodes);
        mancala::valuation(child, estimate, proof)
    };
    children.iter().zip(estimates).zip((1..=children.len() as u32).rev()).map(value).collect()
}
