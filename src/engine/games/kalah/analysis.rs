//! The value of each move: the book and the solver prove what they can, and the search estimates the rest.

use super::{
    proofs::Proofs,
    solver::{Limit, Solver},
};
use crate::{
    engine::{
        Valuation, Verdict,
        games::mancala,
        search::{self, Budget},
    },
    rules::{Seat, games::kalah::Kalah},
};

/// The solver gets this many nodes for each one of the search, since it settles what the search only guesses.
const PROOF_SHARE: u64 = 8;
/// Most positions are proved with this fraction of the budget, and need no estimate.
const FIRST_TRY_PARTS: u32 = 4;

pub(super) fn value_moves(solver: &mut Solver, game: &Kalah, seat: Seat, budget: Budget) -> Vec<Valuation> {
    let children = search::children(game, seat);
    let mut proofs = Proofs::new(&children, seat);
    let limit = |nodes: u64, budget: Budget| Limit { nodes: Some(nodes), deadline: budget.deadline, helpers: 0 };
    proofs.extend(solver, limit(budget.nodes / u64::from(FIRST_TRY_PARTS), budget.share(FIRST_TRY_PARTS)));
    if let Some(margins) = proofs.exact() {
        let exact = |margin: i32| Valuation { margin: Some(margin), ..Valuation::proved(Verdict::of(margin)) };
        return margins.into_iter().map(exact).collect();
    }
    let estimates = search::estimate(&children, seat, budget.half_time());
    proofs.extend(solver, limit(budget.nodes * PROOF_SHARE, budget));
    let values = children.iter().zip(estimates).zip(proofs.margins);
    values.map(|((child, estimate), proof)| mancala::valuation(child, estimate, proof)).collect()
}
