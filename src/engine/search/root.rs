//! Iterative deepening at the root: the searches that the rest of the engine calls.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{Budget, Estimate, Node, WIN, node::INFINITY, tree::Searcher};
use crate::rules::{Move, Seat};

/// A sure win gets no more nodes than this to make it larger.
const NODES_AFTER_WIN: u64 = 5_000;

/// The seat's moves, the one whose score and `bonus` add up to most first. The rest are in a rough order.
pub(crate) fn rank<N: Node>(node: &N, seat: Seat, budget: Budget, mut bonus: impl FnMut(Move) -> i32) -> Vec<Move> {
    let mut moves: Vec<(Move, i32, i32)> = node.moves(seat).into_iter().map(|mv| (mv, bonus(mv), 0)).collect();
    // Until it is known who wins, the size of a sure win doesn't matter, and ignoring it makes proofs far quicker.
    let mut searcher = Searcher::new(budget);
    let mut ceiling = WIN;
    for depth in budget.depths() {
        let mut best = -INFINITY;
        let mut exact = true;
        let mut searched = 0;
        for (mv, bonus, value) in &mut moves {
            let window = ((best - *bonus).clamp(-ceiling, ceiling - 1), ceiling);
            let Some(estimate) = searcher.score_move(&node.after(seat, *mv), seat, depth, window) else { break };
            *value = estimate.score + *bonus;
            best = best.max(*value);
            exact &= estimate.exact;
            searched += 1;
            if estimate.score >= ceiling {
                break;
            }
        }
        // An unfinished pass began with the best move so far, so any that it puts higher is better.
        moves[..searched].sort_by_key(|(_, _, value)| -value);
        let is_settled = best.abs() > WIN / 2;
        if is_settled && best > 0 && searcher.nodes > NODES_AFTER_WIN {
            break;
        } else if is_settled && ceiling == WIN {
            ceiling = INFINITY;
        } else if exact || searched < moves.len() {
            break;
        }
    }
    moves.into_iter().map(|(mv, ..)| mv).collect()
}

/// For `seat`, the value of each position that its move may lead to, all searched to one depth.
pub(crate) fn estimate<N: Node>(children: &[N], seat: Seat, budget: Budget) -> Vec<Estimate> {
    let mut searcher = Searcher::new(budget);
    let mut estimates = Vec::<Estimate>::new();
    for depth in budget.depths() {
        let pass = children.iter().map(|child| searcher.score_move(child, seat, depth, (-INFINITY, INFINITY)));
        let Some(pass) = pass.collect() else { break };
        estimates = pass;
        if estimates.iter().all(|estimate| estimate.exact) {
            break;
        }
    }
    estimates
}

/// The score of each position for `seat`. Only who wins matters, so the budget is shared equally
/// among those that aren't settled yet.
pub(crate) fn settle<N: Node>(children: &[N], seat: Seat, budget: Budget) -> Vec<i32> {
    let mut searcher = Searcher::new(budget);
    let mut scores = vec![0; children.len()];
    let mut open: BinaryHeap<Reverse<(u64, i32, usize)>> = (0..children.len()).map(|at| Reverse((0, 1, at))).collect();
    while let Some(Reverse((spent, depth, at))) = open.pop() {
        let before = searcher.nodes;
        let Some(estimate) = searcher.score_move(&children[at], seat, depth, (-WIN, WIN)) else { break };
        scores[at] = estimate.score;
        if !estimate.is_settled() && depth < budget.depth.into() {
            open.push(Reverse((spent + searcher.nodes - before, depth + 1, at)));
        }
    }
    scores
}

/// The points that `seat` can expect from each position.
pub(crate) fn chances<N: Node>(children: &[N], seat: Seat, budget: Budget) -> Vec<f64> {
    children.iter().zip(settle(children, seat, budget)).map(|(child, score)| child.expected_points(score)).collect()
}
