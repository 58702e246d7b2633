//! Shares a limit among the proofs of a position's moves.

use super::solver::{Limit, Solver, next_question, unproved};
use crate::{
    engine::games::mancala::Margin,
    rules::{Seat, games::kalah::Kalah},
};

/// The moves take turns, each round with twice the nodes of the last, so that a hard one can't starve the others.
const FIRST_ROUND_NODES: u64 = 20_000;

/// What is proved so far of the positions that a seat's moves lead to.
pub(super) struct Proofs<'a> {
    children: &'a [Kalah],
    seat: Seat,
    /// For `seat`, in the order of `children`.
    pub(super) margins: Vec<Margin>,
}

impl Proofs<'_> {
    pub(super) fn new(children: &[Kalah], seat: Seat) -> Proofs<'_> {
        Proofs { children, seat, margins: children.iter().map(|child| unproved(child, seat)).collect() }
    }

    /// Every margin, if all are exact.
    pub(super) fn exact(&self) -> Option<Vec<i32>> {
        self.margins.iter().map(Margin::exact).collect()
    }

    /// Proves who wins after each move, and then by how much.
    pub(super) fn extend(&mut self, solver: &mut Solver, limit: Limit) {
        let mut nodes_left = limit.nodes.unwrap_or(u64::MAX);
        self.settle(solver, limit, &mut nodes_left, |proved| proved.verdict().is_some());
        self.settle(solver, limit, &mut nodes_left, |proved| proved.exact().is_some());
    }

    fn settle(&mut self, solver: &mut Solver, limit: Limit, nodes_left: &mut u64, is_settled: fn(&Margin) -> bool) {
        let mut round = FIRST_ROUND_NODES;
        loop {
            for (child, proved) in self.children.iter().zip(&mut self.margins) {
                while !is_settled(proved) {
                    let limit = Limit { nodes: Some(round.min(*nodes_left)), ..limit };
                    let question = next_question(*proved);
                    let found = solver.reach(child, self.seat, question, limit);
                    *nodes_left = nodes_left.saturating_sub(found.nodes);
                    proved.at_least = proved.at_least.max(found.at_least);
                    proved.at_most = proved.at_most.min(found.at_most);
                    if proved.at_least < question && question <= proved.at_most {
                        break;
                    }
                }
            }
            if self.margins.iter().all(is_settled) || *nodes_left == 0 || limit.is_overdue() {
                return;
            }
            round = round.saturating_mul(2);
        }
    }
}
