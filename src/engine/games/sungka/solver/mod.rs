//! Proves who wins Sungka's last round, and by how much, from questions of the form "can this seat make sure of so
//! many shells?". Some are far harder than others, so each gets a few nodes, and the open ones then get more.

mod board;
#[cfg(test)]
pub(super) mod checker;
mod effort;
mod position;
mod proof;
mod search;
mod transpositions;

use std::collections::HashMap;

pub(super) use self::{
    position::{after, is_last_round, successors},
    proof::{Matrix, Proof, ROUNDING},
};
use self::{
    position::{has_no_secrets_left, total_shells},
    search::{Goal, Search},
};
use crate::{
    engine::{Verdict, games::mancala::Margin, search::Budget},
    rules::{Move, Rules, Seat, games::sungka::Sungka},
};

/// The nodes that a question gets at first.
const FIRST_NODES: u64 = 1_000;
/// The most mixed positions that are remembered during one call.
const MOST_MIXED: usize = 100_000;

pub(super) struct Solver {
    search: Search,
    /// Positions in which neither seat is sure of its result.
    mixed: HashMap<Sungka, Proof>,
    book: Option<&'static HashMap<Sungka, Proof>>,
}

impl Solver {
    pub(super) fn new(memory: usize) -> Solver {
        Solver { search: Search::new(memory), mixed: HashMap::new(), book: None }
    }

    /// It takes these proofs on trust.
    pub(super) fn knowing(self, book: &'static HashMap<Sungka, Proof>) -> Solver {
        Solver { book: Some(book), ..self }
    }

    /// The positions that it has expanded so far.
    pub(super) fn nodes(&self) -> u64 {
        self.search.nodes
    }

    /// Proves the results of the game's [`successors`], until `is_enough` or the budget is spent.
    pub(super) fn matrix(&mut self, game: &Sungka, budget: Budget, is_enough: impl Fn(&Matrix) -> bool) -> Matrix {
        self.search.allow(budget);
        let mut matrix = unproved(game);
        for nodes in growing_nodes() {
            self.improve(game, &mut matrix, nodes);
            if is_enough(&matrix) || self.search.is_exhausted() {
                break;
            }
        }
        self.mixed = HashMap::new();
        matrix
    }

    fn improve(&mut self, game: &Sungka, matrix: &mut Matrix, nodes: u64) {
        for (entry, successor) in matrix.entries.iter_mut().zip(successors(game)) {
            if !entry.is_exact() {
                *entry = entry.and(self.prove(&successor, nodes));
            }
        }
    }

    /// With at most `nodes` for each question.
    fn prove(&mut self, game: &Sungka, nodes: u64) -> Proof {
        let mut proof = match self.book.and_then(|book| book.get(game)).or_else(|| self.mixed.get(game)) {
            Some(proof) => *proof,
            None => match self.prove_outcome(game, nodes) {
                (proof, true) => proof,
                (proof, false) => return proof,
            },
        };
        if !proof.is_exact() && !self.search.is_exhausted() {
            let mut matrix = unproved(game);
            self.improve(game, &mut matrix, nodes);
            proof = proof.and(matrix.proof());
            if self.mixed.len() < MOST_MIXED {
                self.mixed.insert(*game, proof);
            }
        }
        proof
    }

    /// What each seat can make sure of, and whether all of that is known.
    fn prove_outcome(&mut self, game: &Sungka, nodes: u64) -> (Proof, bool) {
        let total = total_shells(game);
        let mut proof = Proof::NOTHING;
        let mut is_known = true;
        // With an odd total there are no draws, and both questions are the same.
        let questions = [(Verdict::Win, total / 2 + 1, Verdict::Draw), (Verdict::Draw, (total + 1) / 2, Verdict::Win)];
        for (verdict, shells, otherwise) in questions {
            for seat in Seat::BOTH {
                let [worst, best] = proof.verdicts(seat);
                if verdict <= worst || verdict > best {
                    continue;
                }
                match self.search.reaches(game, Goal { seat, shells }, nodes) {
                    Some(true) => proof.make_sure(seat, verdict),
                    Some(false) if has_no_secrets_left(game) => proof.make_sure(seat.other(), otherwise),
                    Some(false) => {}
                    None => is_known = false,
                }
            }
        }
        (proof, is_known)
    }

    /// From the margin that the seat can make sure of to the one that the other can hold it to. While both seats
    /// race, the two may stay apart. Also says whether both are the best there are.
    pub(super) fn margin(&mut self, game: &Sungka, seat: Seat, proof: Proof, budget: Budget) -> (Margin, bool) {
        self.search.allow(budget);
        let before = self.nodes();
        let total = total_shells(game);
        let mut sure = Seat::each(|seat| {
            let by_outcome = [0, (total + 1) / 2, total / 2 + 1][proof.sure[seat] as usize];
            by_outcome.max(game.board.stores()[seat].into())
        });
        let mut is_best = [false; 2];
        for nodes in growing_nodes() {
            for seat in Seat::BOTH {
                while !is_best[seat] && sure[0] + sure[1] < total {
                    match self.search.reaches(game, Goal { seat, shells: sure[seat] + 1 }, nodes) {
                        Some(true) => sure[seat] += 1,
                        Some(false) if has_no_secrets_left(game) => sure[seat.other()] = total - sure[seat],
                        Some(false) => is_best[seat] = true,
                        None => break,
                    }
                }
            }
            if sure[0] + sure[1] == total {
                is_best = [true; 2];
            }
            if is_best == [true; 2] || self.search.is_exhausted() {
                break;
            }
        }
        let (at_least, at_most) = (2 * sure[seat] - total, total - 2 * sure[seat.other()]);
        (Margin { at_least, at_most, nodes: self.nodes() - before }, is_best == [true; 2])
    }

    /// A move that makes sure of the margin, for a seat that alone is to move and has one.
    pub(super) fn move_for_margin(&mut self, game: &Sungka, seat: Seat, margin: i32, budget: Budget) -> Option<Move> {
        self.search.allow(budget);
        let goal = Goal { seat, shells: (total_shells(game) + margin) / 2 };
        for nodes in growing_nodes() {
            let reaches = |mv: &Move| self.search.reaches(&after(game, seat, *mv), goal, nodes) == Some(true);
            let found = game.moves(seat).into_iter().find(reaches);
            if found.is_some() || self.search.is_exhausted() {
                return found;
            }
        }
        None
    }
}

fn unproved(game: &Sungka) -> Matrix {
    let [height, width] = Seat::each(|seat| if game.is_to_move(seat) { game.moves(seat).len() } else { 1 });
    Matrix { entries: vec![Proof::NOTHING; height * width], height }
}

fn growing_nodes() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(FIRST_NODES), |nodes| nodes.checked_mul(3))
}
