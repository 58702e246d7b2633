//! Principal variation search below the root, with its transposition table.

use arrayvec::ArrayVec;

use super::{Budget, Node, Turn, WIN, equilibrium::Equilibrium, for_seat, node::INFINITY, pairs};
use crate::rules::Seat;

/// The clock is read once in so many nodes.
const BATCH: u64 = 1024;
/// The depth of an entry that no deeper search would change.
const EXACT: i16 = i16::MAX;

/// The scores that matter lie strictly between these.
type Window = (i32, i32);

/// What a search made of a position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub(crate) score: i32,
    /// Whether every line that matters was followed to the end of the game.
    pub(crate) exact: bool,
}

impl Estimate {
    pub(super) fn is_settled(self) -> bool {
        self.exact || self.score.abs() >= WIN
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    /// The mover's score is from `low` to `high`.
    low: i32,
    high: i32,
    depth: i16,
    best: u8,
}

pub(super) struct Searcher {
    budget: Budget,
    entries: Vec<Entry>,
    pub(super) nodes: u64,
    next_check: u64,
}

impl Searcher {
    pub(super) fn new(budget: Budget) -> Searcher {
        // Clearing a large table would be most of the work of a search that has no time.
        let nodes = if budget.is_overdue() { 0 } else { budget.nodes };
        let entries = vec![Entry::default(); (nodes / 8).clamp(16, 1 << 18).next_power_of_two() as usize];
        Searcher { budget, entries, nodes: 0, next_check: 0 }
    }

    /// For `seat`, whose move led to `child` from a position with `depth` left. None once the budget is spent.
    pub(super) fn score_move<N: Node>(
        &mut self,
        child: &N,
        seat: Seat,
        depth: i32,
        window: Window,
    ) -> Option<Estimate> {
        let turn = child.turn();
        let depth = depth_after::<N>(turn, seat, depth);
        match turn {
            Turn::Of(next) if depth > 0 && next == seat => self.search(child, seat, depth, window),
            Turn::Of(next) if depth > 0 => {
                let reply = self.search(child, next, depth, (-window.1, -window.0))?;
                Some(Estimate { score: -reply.score, ..reply })
            }
            Turn::Both if depth > 0 => self.search_pairs(child, seat, depth),
            _ => Some(Estimate { score: for_seat(seat, child.score()), exact: turn == Turn::Over }),
        }
    }

    fn search<N: Node>(&mut self, node: &N, seat: Seat, depth: i32, window: Window) -> Option<Estimate> {
        let key = node.key();
        let slot = key as usize & (self.entries.len() - 1);
        let known = Some(self.entries[slot]).filter(|entry| entry.key == key);
        if let Some(Entry { low, high, depth, .. }) = known.filter(|entry| i32::from(entry.depth) >= depth)
            && (low == high || low >= window.1 || high <= window.0)
        {
            return Some(Estimate { score: if low >= window.1 { low } else { high }, exact: depth == EXACT });
        }
        if self.is_spent() {
            return None;
        }
        let (estimate, best) = self.try_moves(node, seat, depth, window, known.map(|entry| entry.best))?;
        self.entries[slot] = Entry {
            key,
            low: if estimate.score > window.0 { estimate.score } else { -INFINITY },
            high: if estimate.score < window.1 { estimate.score } else { INFINITY },
            depth: if estimate.exact { EXACT } else { depth as i16 },
            best,
        };
        Some(estimate)
    }

    fn try_moves<N: Node>(
        &mut self,
        node: &N,
        seat: Seat,
        depth: i32,
        (floor, ceiling): Window,
        hint: Option<u8>,
    ) -> Option<(Estimate, u8)> {
        let mut children = ArrayVec::<N, 24>::new();
        let mut order = ArrayVec::<(i32, u8), 24>::new();
        for (at, mv) in (0..).zip(node.moves(seat).into_iter().rev()) {
            let child = node.after(seat, mv);
            let turn = child.turn();
            let score = for_seat(seat, child.score());
            self.nodes += 1;
            if score >= ceiling && (turn == Turn::Over || depth_after::<N>(turn, seat, depth) <= 0) {
                return Some((Estimate { score, exact: turn == Turn::Over }, at));
            }
            order.push((if hint == Some(at) { -INFINITY } else { -score }, at));
            children.push(child);
        }
        order.sort_unstable();

        let mut best = (-INFINITY, 0);
        let mut exact = true;
        for (tried, &(order_key, at)) in order.iter().enumerate() {
            let child = &children[usize::from(at)];
            let floor = floor.max(best.0);
            let estimate = if order_key != -INFINITY && depth_after::<N>(child.turn(), seat, depth) <= 0 {
                Estimate { score: -order_key, exact: child.turn() == Turn::Over }
            } else if tried > 0 && floor + 1 < ceiling {
                // Most later moves are worse, which a window with no width shows more cheaply.
                match self.score_move(child, seat, depth, (floor, floor + 1))? {
                    probe if probe.score <= floor || probe.score >= ceiling => probe,
                    _ => self.score_move(child, seat, depth, (floor, ceiling))?,
                }
            } else {
                self.score_move(child, seat, depth, (floor, ceiling))?
            };
            if estimate.score >= ceiling {
                return Some((estimate, at));
            }
            exact &= estimate.exact;
            if estimate.score > best.0 {
                best = (estimate.score, at);
            }
        }
        Some((Estimate { score: best.0, exact }, best.1))
    }

    /// Both seats choose at once, so the score is what their equilibrium gives on average.
    fn search_pairs<N: Node>(&mut self, node: &N, seat: Seat, depth: i32) -> Option<Estimate> {
        let pairs = pairs(node, seat);
        self.nodes += pairs.len() as u64;
        if self.is_spent() {
            return None;
        }
        let mut payoffs = Vec::new();
        let mut exact = true;
        for child in &pairs {
            let estimate = self.score_move(child, seat, depth, (-WIN, WIN))?;
            payoffs.push(child.expected_points(estimate.score));
            exact &= estimate.is_settled();
        }
        Some(Estimate { score: node.score_for(Equilibrium::of(&payoffs, node.moves(seat).len()).value), exact })
    }

    fn is_spent(&mut self) -> bool {
        if self.nodes >= self.next_check {
            if self.nodes >= self.budget.nodes || self.budget.is_overdue() {
                return true;
            }
            self.next_check = (self.nodes + BATCH).min(self.budget.nodes);
        }
        false
    }
}

#[inline]
fn depth_after<N: Node>(turn: Turn, mover: Seat, depth: i32) -> i32 {
    depth - if turn == Turn::Of(mover) || turn == Turn::Both { 1 } else { N::TURN_DEPTH }
}
