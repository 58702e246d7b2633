//! The top level's Kalah: the book's best move, or else, of the moves that it can prove to win, the one that the
//! search ranks first.

use std::cmp::Reverse;

use super::{
    book,
    proofs::Proofs,
    shape::Shape,
    solver::{Limit, Solver, in_play},
    tables::Endgames,
};
use crate::{
    engine::{Rng, Tables, level::Style, search::Node},
    rules::{Move, Seat, games::kalah::Kalah},
};

/// A board with no more seeds than this beyond its endgame table is worth proving at length. With the
/// built tables, that is the whole standard game.
const REACH: i32 = 28;
const NODES_IN_REACH: u64 = 40_000_000;
const NODES_BEYOND: u64 = 200_000;
/// Enough to go through an opening turn that a swap may follow.
const NODES_IN_BOOK: u64 = 1_000;

pub(super) fn choose(solver: &mut Solver, game: &Kalah, tables: &Tables, style: Style, rng: &mut Rng) -> Move {
    let seat = game.mover.expect("the game is not over");
    let moves = Style { budget: style.budget.half_time(), ..style }.rank(game, seat, rng);
    if let Some(mv) = best_by_book(solver, game, seat, &moves) {
        return mv;
    }
    let in_reach = in_play(game) <= Endgames::of(tables, Shape::of(game)).seeds + REACH;
    let mut nodes = if in_reach { NODES_IN_REACH } else { NODES_BEYOND };
    // A move is passed over only when it is proved to fall short: first of a win, then of a draw.
    for margin in [1, 0] {
        for &mv in &moves {
            let limit = Limit { nodes: Some(nodes), deadline: style.budget.deadline, helpers: 0 };
            let proof = solver.reach(&game.after(seat, mv), seat, margin, limit);
            nodes = nodes.saturating_sub(proof.nodes);
            if proof.at_most >= margin {
                return mv;
            }
        }
    }
    moves[0]
}

/// The first of `moves` with the greatest margin, if the book gives them all.
fn best_by_book(solver: &mut Solver, game: &Kalah, seat: Seat, moves: &[Move]) -> Option<Move> {
    book::margin(game)?;
    let children: Vec<Kalah> = moves.iter().map(|mv| game.after(seat, *mv)).collect();
    let mut proofs = Proofs::new(&children, seat);
    proofs.extend(solver, Limit { nodes: Some(NODES_IN_BOOK), ..Limit::default() });
    moves.iter().zip(proofs.exact()?).min_by_key(|(_, margin)| Reverse(*margin)).map(|(mv, _)| *mv)
}
