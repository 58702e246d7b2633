//! What `melonpit solve` answers for Sungka.

use super::solver::{Matrix, Proof, ROUNDING, Solver, successors};
use crate::{
    engine::{
        search::Budget,
        solution::{Solution, SolveOptions},
    },
    rules::{Move, Rules, Seat, games::sungka::Sungka},
};

/// What the margin gets unless it is asked for: it can cost far more than the result.
const MARGIN_NODES: u64 = 300_000;

pub(super) fn solve(solver: &mut Solver, game: &Sungka, options: &SolveOptions) -> Solution {
    let before = solver.nodes();
    let budget = Budget { deadline: options.deadline, ..Budget::nodes(u64::MAX) };
    let solution = if Seat::BOTH.iter().all(|seat| game.is_to_move(*seat)) {
        solve_pairs(solver, game, budget, options.margins)
    } else {
        solve_move(solver, game, budget, options.margins)
    };
    Solution { nodes: Some(solver.nodes() - before), ..solution }
}

/// For the one seat that is to move.
fn solve_move(solver: &mut Solver, game: &Sungka, budget: Budget, margins: bool) -> Solution {
    let seat = game.first_to_move().expect("the game is not over");
    let matrix = solver.matrix(game, budget, |matrix| matrix.proof().outcome(seat).is_some() || matrix.is_exact());
    let proof = matrix.proof();
    let budget = if margins { budget } else { Budget { nodes: MARGIN_NODES, ..budget } };
    let with_margin = with_margin(solver, game, seat, proof, budget);
    let keeps_the_result = |(_, entry): &(Move, &Proof)| {
        proof.is_exact()
            && entry.bounds(seat)[0] > proof.bounds(seat)[0] - ROUNDING
            && proof.outcome(seat).is_none_or(|outcome| entry.verdicts(seat)[0] == outcome)
    };
    let best = match with_margin.margin {
        Some(margin) => solver.move_for_margin(game, seat, margin, Budget { nodes: u64::MAX, ..budget }),
        None => game.moves(seat).into_iter().zip(&matrix.entries).find(keeps_the_result).map(|(mv, _)| mv),
    };
    let exact = if margins { with_margin.exact } else { proof.is_exact() };
    Solution { seat: Some(seat), best: best.into_iter().collect(), exact, ..with_margin }
}

/// For seat 0, where both seats choose.
fn solve_pairs(solver: &mut Solver, game: &Sungka, budget: Budget, margins: bool) -> Solution {
    let matrix = solver.matrix(game, budget, Matrix::is_exact);
    let [rows, columns] = Seat::each(|seat| game.moves(seat));
    let choices = rows.iter().flat_map(|row| columns.iter().map(move |column| [*row, *column]));
    let successors = successors(game);
    let solve_pair = |(at, choices): (usize, [Move; 2])| {
        let proof = matrix.entries[at];
        // Half of the time that is left, so that one hard pair can't take it all.
        let share = budget.share((successors.len() - at).min(2) as u32);
        let solution = if margins {
            with_margin(solver, &successors[at], Seat::First, proof, share)
        } else {
            result(proof, Seat::First)
        };
        (choices, solution)
    };
    let pairs: Vec<([Move; 2], Solution)> = choices.enumerate().map(solve_pair).collect();
    let mix = |seat| {
        let chances = game.moves(seat).into_iter().zip(matrix.safest_mix(seat).rows);
        chances.filter(|(_, chance)| *chance > ROUNDING).collect()
    };
    Solution {
        seat: Some(Seat::First),
        exact: pairs.iter().all(|(_, pair)| pair.exact),
        mix: Some(Seat::each(mix)),
        pairs,
        ..result(matrix.proof(), Seat::First)
    }
}

fn result(proof: Proof, seat: Seat) -> Solution {
    let exact = proof.is_exact();
    let bounds = proof.bounds(seat);
    Solution {
        outcome: proof.outcome(seat),
        score: exact.then_some(bounds[0]),
        score_bounds: (!exact).then_some(bounds),
        exact,
        ..Solution::default()
    }
}

fn with_margin(solver: &mut Solver, game: &Sungka, seat: Seat, proof: Proof, budget: Budget) -> Solution {
    let (margin, is_finished) = solver.margin(game, seat, proof, budget);
    Solution {
        margin: margin.exact(),
        bounds: margin.exact().is_none().then_some([margin.at_least, margin.at_most]),
        exact: proof.is_exact() && is_finished,
        ..result(proof, seat)
    }
}
