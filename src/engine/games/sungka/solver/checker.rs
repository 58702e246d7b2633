//! For tests: follows the solver's proofs with the rules. It asks the solver for moves, and trusts nothing it says.

use std::{cmp::Reverse, collections::HashSet};

use super::{Goal, Matrix, Proof, Solver, after, successors, total_shells};
use crate::{
    engine::{
        Verdict,
        search::{Budget, Equilibrium},
    },
    rules::{Rules, Seat, games::sungka::Sungka},
};

const NO_LIMIT: Budget = Budget::nodes(u64::MAX);

pub(crate) struct Checker {
    solver: Solver,
    checked: HashSet<(Sungka, Goal)>,
}

impl Checker {
    pub(crate) fn new(memory: usize) -> Checker {
        Checker { solver: Solver::new(memory), checked: HashSet::new() }
    }

    pub(crate) fn positions(&self) -> usize {
        self.checked.len()
    }

    /// Seat 0's points, where `claim` is said to be proved.
    pub(crate) fn points(&mut self, game: &Sungka, claim: Proof) -> f64 {
        let Some(outcome) = claim.outcome(Seat::First) else {
            let Matrix { entries, height } = self.solver.matrix(game, NO_LIMIT, Matrix::is_exact);
            let points = successors(game).into_iter().zip(entries).map(|(next, claim)| self.points(&next, claim));
            return Equilibrium::of(&points.collect::<Vec<_>>(), height).value;
        };
        let total = total_shells(game);
        for (seat, verdict) in [(Seat::First, outcome), (Seat::Second, outcome.reversed())] {
            let shells = match verdict {
                Verdict::Win => total / 2 + 1,
                Verdict::Draw => (total + 1) / 2,
                Verdict::Loss => 0,
            };
            self.check(game, Goal { seat, shells });
        }
        outcome.points()
    }

    /// Plays the seat's proved moves against every reply, until its store holds the shells.
    fn check(&mut self, game: &Sungka, goal: Goal) {
        if i32::from(game.board.stores()[goal.seat]) >= goal.shells || !self.checked.insert((*game, goal)) {
            return;
        }
        assert!(game.outcome().is_none(), "{game:?}");
        let replies =
            if game.is_to_move(goal.seat) { vec![self.after_proved_move(game, goal)] } else { successors(game) };
        for reply in replies {
            self.check(&reply, goal);
        }
    }

    /// The move that is quickest to prove keeps the check small.
    fn after_proved_move(&mut self, game: &Sungka, goal: Goal) -> Sungka {
        let mut children: Vec<Sungka> =
            game.moves(goal.seat).into_iter().map(|mv| after(game, goal.seat, mv)).collect();
        children.sort_by_key(|child| Reverse(child.board.stores()[goal.seat]));
        let search = &mut self.solver.search;
        search.allow(NO_LIMIT);
        let mut tries = (0..30).flat_map(|power| children.iter().map(move |child| (child, (1 << power) - 1)));
        let proved = tries.find(|(child, nodes)| search.reaches(child, goal, *nodes) == Some(true));
        *proved.unwrap_or_else(|| panic!("no move is proved: {game:?}")).0
    }
}

impl Solver {
    /// Uses proof numbers even on boards that are small enough for plain minimax.
    pub(crate) fn without_endgame_search(mut self) -> Solver {
        self.search.endgame_shells = 0;
        self
    }
}
