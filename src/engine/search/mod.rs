//! Alpha-beta search of any game, to a horizon. It is for the positions that no table or proof settles.

pub(crate) mod equilibrium;
mod tree;

use std::{cmp::Reverse, collections::BinaryHeap, time::Instant};

use self::tree::Tree;
pub(crate) use super::games::mancala::node::SungkaRound;
use crate::rules::{Move, MoveList, Seat};

/// One seed, in a score.
pub(crate) const UNIT: i32 = 64;
/// Added to the score of a side that can no longer fail to win.
pub(crate) const SURE: i32 = 1 << 20;
const INFINITY: i32 = 4 * SURE;
/// A sure win gets no more nodes than this to make it larger.
const POLISH_NODES: u64 = 5_000;

/// Who must choose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turn {
    Of(Seat),
    Both,
    /// The score is the result.
    Over,
    /// The game goes on, but the search doesn't follow it.
    Beyond,
}

/// A position, as the search needs it.
pub(crate) trait Node: Copy {
    /// The depth that a move costs. One that earns another costs 1.
    const TURN_DEPTH: i32;

    fn turn(&self) -> Turn;
    fn moves(&self, seat: Seat) -> MoveList;
    fn after(&self, seat: Seat, mv: Move) -> Self;
    /// How well seat 0 stands, at a glance.
    fn score(&self) -> i32;
    /// A well-mixed hash.
    fn key(&self) -> u64;
    /// The lead that wins about three games in four from here.
    fn clear_lead(&self) -> i32;

    /// The points that a score promises, from 0 to 1.
    fn expected_points(&self, score: i32) -> f64 {
        1.0 / (1.0 + (-f64::from(score) / f64::from(self.clear_lead())).exp())
    }

    /// The score that promises these points. It is never a sure one.
    fn score_for(&self, points: f64) -> i32 {
        let points = points.clamp(0.001, 0.999);
        ((points / (1.0 - points)).ln() * f64::from(self.clear_lead())) as i32
    }
}

/// Runs `$body` with the [`Node`] of a game.
macro_rules! with_node {
    ($game:expr, $node:ident => $body:expr) => {
        match &$game.0 {
            $crate::rules::Variant::Kalah($node) => $body,
            $crate::rules::Variant::Sungka(game) => {
                let $node = &$crate::engine::search::SungkaRound::of(game);
                $body
            }
            $crate::rules::Variant::Watermelon(game) => {
                let $node = &$crate::engine::games::watermelon::node::Melon::of(game);
                $body
            }
        }
    };
}
pub(crate) use with_node;

/// Turns seat 0's score into this seat's, or back.
#[inline]
pub(crate) fn for_seat(seat: Seat, score: i32) -> i32 {
    if seat == Seat::First { score } else { -score }
}

/// Where a search stops. It always looks one move ahead.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// See [`Node::TURN_DEPTH`].
    pub(crate) depth: u8,
    pub(crate) nodes: u64,
    pub(crate) deadline: Option<Instant>,
}

impl Effort {
    pub(crate) const fn nodes(nodes: u64) -> Effort {
        Effort { depth: 120, nodes, deadline: None }
    }

    pub(crate) fn is_overdue(self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// One of so many equal parts of the time that is left.
    pub(crate) fn share(self, parts: u32) -> Effort {
        let now = Instant::now();
        Effort { deadline: self.deadline.map(|end| now + end.saturating_duration_since(now) / parts), ..self }
    }

    /// Leaves half of the time for what follows.
    pub(crate) fn hurried(self) -> Effort {
        self.share(2)
    }

    fn depths(self) -> impl Iterator<Item = i32> {
        1..=self.depth.into()
    }
}

/// What a search made of a position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub(crate) score: i32,
    /// Whether every line that matters was followed to the end of the game.
    pub(crate) exact: bool,
}

impl Estimate {
    fn is_settled(self) -> bool {
        self.exact || self.score.abs() >= SURE
    }
}

/// The seat's moves, the one whose score and `liking` add up to most first. The rest are in a rough order.
pub(crate) fn rank<N: Node>(node: &N, seat: Seat, effort: Effort, mut liking: impl FnMut(Move) -> i32) -> Vec<Move> {
    let mut moves: Vec<(Move, i32, i32)> = node.moves(seat).into_iter().map(|mv| (mv, liking(mv), 0)).collect();
    // Until it is known who wins, the size of a sure win doesn't matter, and ignoring it makes proofs far quicker.
    let (mut tree, mut enough) = (Tree::new(effort), SURE);
    for depth in effort.depths() {
        let (mut best, mut exact, mut searched) = (-INFINITY, true, 0);
        for (mv, liking, worth) in &mut moves {
            let window = ((best - *liking).clamp(-enough, enough - 1), enough);
            let Some(estimate) = tree.score_move(&node.after(seat, *mv), seat, depth, window) else { break };
            *worth = estimate.score + *liking;
            (best, exact, searched) = (best.max(*worth), exact && estimate.exact, searched + 1);
            if estimate.score >= enough {
                break;
            }
        }
        // An unfinished pass began with the best move so far, so any that it puts higher is better.
        moves[..searched].sort_by_key(|(_, _, worth)| -worth);
        let is_settled = best.abs() > SURE / 2;
        if is_settled && best > 0 && tree.nodes > POLISH_NODES {
            break;
        } else if is_settled && enough == SURE {
            enough = INFINITY;
        } else if exact || searched < moves.len() {
            break;
        }
    }
    moves.into_iter().map(|(mv, ..)| mv).collect()
}

/// For `seat`, the worth of each position that its move may lead to, all searched to one depth.
pub(crate) fn estimate<N: Node>(children: &[N], seat: Seat, effort: Effort) -> Vec<Estimate> {
    let (mut tree, mut estimates) = (Tree::new(effort), Vec::<Estimate>::new());
    for depth in effort.depths() {
        let pass = children.iter().map(|child| tree.score_move(child, seat, depth, (-INFINITY, INFINITY)));
        let Some(pass) = pass.collect() else { break };
        estimates = pass;
        if estimates.iter().all(|estimate| estimate.exact) {
            break;
        }
    }
    estimates
}

/// The score of each position for `seat`. Only who wins matters, so the effort is shared equally
/// among those that aren't settled yet.
pub(crate) fn settle<N: Node>(children: &[N], seat: Seat, effort: Effort) -> Vec<i32> {
    let (mut tree, mut scores) = (Tree::new(effort), vec![0; children.len()]);
    let mut open: BinaryHeap<Reverse<(u64, i32, usize)>> = (0..children.len()).map(|at| Reverse((0, 1, at))).collect();
    while let Some(Reverse((spent, depth, at))) = open.pop() {
        let before = tree.nodes;
        let Some(estimate) = tree.score_move(&children[at], seat, depth, (-SURE, SURE)) else { break };
        scores[at] = estimate.score;
        if !estimate.is_settled() && depth < effort.depth.into() {
            open.push(Reverse((spent + tree.nodes - before, depth + 1, at)));
        }
    }
    scores
}

/// The points that `seat` can expect from each position.
pub(crate) fn chances<N: Node>(children: &[N], seat: Seat, effort: Effort) -> Vec<f64> {
    children.iter().zip(settle(children, seat, effort)).map(|(child, score)| child.expected_points(score)).collect()
}

/// The position after each of the seat's moves.
pub(crate) fn children<N: Node>(node: &N, seat: Seat) -> Vec<N> {
    node.moves(seat).into_iter().map(|mv| node.after(seat, mv)).collect()
}

/// The position after each pair of simultaneous choices, in rows by the move of `seat`.
pub(crate) fn pairs<N: Node>(node: &N, seat: Seat) -> Vec<N> {
    children(node, seat).iter().flat_map(|chosen| children(chosen, seat.other())).collect()
}

#[inline]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x2d35_8dcc_aa6c_78a5) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
