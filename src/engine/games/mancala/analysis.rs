//! From searches and proofs to a move's valuation.

use super::Margin;
use crate::{
    engine::{
        Valuation,
        search::{self, Budget, Estimate, Node, UNIT, WIN},
    },
    rules::Seat,
};

/// Joins what the search estimates of a position to what has been proved of it.
pub(crate) fn valuation(node: &impl Node, estimate: Estimate, mut proof: Margin) -> Valuation {
    let guess = (f64::from(estimate.score % WIN) / f64::from(UNIT)).round() as i32;
    if estimate.exact {
        proof.at_least = guess;
        proof.at_most = guess;
    } else if estimate.score >= WIN {
        proof.at_least = proof.at_least.max(1);
    } else if estimate.score <= -WIN {
        proof.at_most = proof.at_most.min(-1);
    }
    let margin = guess.clamp(proof.at_least, proof.at_most);
    let score = if margin == guess { estimate.score } else { margin * UNIT };
    let value = proof.verdict().map_or_else(|| Valuation::guessed(node.expected_points(score)), Valuation::proved);
    Valuation { exact: proof.exact().is_some(), margin: Some(margin), ..value }
}

/// Values the seat's moves with no solver: half of the budget goes on who wins, and half on the margin.
pub(crate) fn value_moves_by_search<N: Node>(node: &N, seat: Seat, budget: Budget) -> Vec<Valuation> {
    let children = search::children(node, seat);
    let half = Budget { nodes: budget.nodes / 2, ..budget };
    let winners = search::settle(&children, seat, half.half_time());
    let value = |((child, estimate), winner): ((&N, Estimate), i32)| {
        let at_least = if winner >= WIN { 1 } else { -WIN };
        let at_most = if winner <= -WIN { -1 } else { WIN };
        let estimate = Estimate { exact: estimate.exact && !child.is_racing(), ..estimate };
        valuation(child, estimate, Margin { at_least, at_most, nodes: 0 })
    };
    children.iter().zip(search::estimate(&children, seat, half)).zip(winners).map(value).collect()
}
