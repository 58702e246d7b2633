//! The top level's Sungka in the last round: it gives away nothing that it can prove.

use rand::seq::IndexedRandom;

use super::{
    node::SungkaNode,
    solver::{Matrix, Proof, ROUNDING, Solver},
};
use crate::{
    engine::{Rng, Verdict, level::Style, search::Budget},
    rules::{Move, Rules, Seat, games::sungka::Sungka},
};

const NODES: u64 = 3_000_000;

fn prove(solver: &mut Solver, game: &Sungka, style: Style) -> Matrix {
    solver.matrix(game, Budget { nodes: NODES, ..style.budget.half_time() }, |matrix| matrix.proof().is_exact())
}

/// Where the seat alone is to move: of the moves that may be best, the one that the search ranks first.
pub(super) fn choose(solver: &mut Solver, game: &Sungka, seat: Seat, style: Style, rng: &mut Rng) -> Move {
    let matrix = prove(solver, game, style);
    let proof = matrix.proof();
    let [proved, _] = proof.bounds(seat);
    let may_be_best = |entry: &Proof| {
        let [least, most] = entry.bounds(seat);
        let keeps_what_is_proved = least > proved - ROUNDING && (proved > ROUNDING || proof.is_exact());
        keeps_what_is_proved || most > proved + ROUNDING
    };
    let moves = game.moves(seat).into_iter().zip(&matrix.entries);
    let candidates: Vec<Move> = moves.filter(|(_, entry)| may_be_best(entry)).map(|(mv, _)| mv).collect();
    if let [only] = candidates[..] {
        return only;
    }
    let ranked = style.rank(&SungkaNode::of(game), seat, rng);
    ranked.iter().copied().find(|mv| candidates.contains(mv)).unwrap_or(ranked[0])
}

/// Where both seats choose: a draw from the proved equilibrium. None without one, and if every choice loses.
pub(super) fn choose_secretly(
    solver: &mut Solver,
    game: &Sungka,
    seat: Seat,
    style: Style,
    rng: &mut Rng,
) -> Option<Move> {
    let matrix = prove(solver, game, style);
    let proof = matrix.proof();
    if !proof.is_exact() || proof.outcome(seat) == Some(Verdict::Loss) {
        return None;
    }
    let mix: Vec<(Move, f64)> = game.moves(seat).into_iter().zip(matrix.safest_mix(seat).rows).collect();
    Some(mix.choose_weighted(rng, |(_, chance)| *chance).expect("the chances add up to 1").0)
}
