//! The moves of bots that the search alone doesn't choose.

use super::{
    book,
    shape::Shape,
    solver::{Limit, Solver, in_play},
    tables::Endgames,
};
use crate::{
    engine::{
        Rng, Tables,
        level::Style,
        rng::gumbel,
        search::{Node, UNIT},
    },
    rules::{Move, games::kalah::Kalah},
};

/// A board with no more seeds than this beyond its endgame table is worth proving at length. With the
/// built tables, that is the whole standard game.
const REACH: i32 = 28;
const NODES_IN_REACH: u64 = 40_000_000;
const NODES_BEYOND: u64 = 200_000;

/// The top level's move: the book's best, or else, of those that it can prove to win, the one that the search ranks
/// first.
pub(super) fn choose(solver: &mut Solver, game: &Kalah, tables: &Tables, style: Style, rng: &mut Rng) -> Move {
    let seat = game.mover.expect("the game is not over");
    let moves = Style { budget: style.budget.half_time(), ..style }.rank(game, seat, rng);
    if let Some(margins) = book::move_margins(game) {
        let rank = |mv: Move| moves.iter().position(|ranked| *ranked == mv);
        return margins.into_iter().min_by_key(|&(mv, margin)| (-margin, rank(mv))).expect("there is a move").0;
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

/// A lower level's move while a swap is to come: the book's margins, with the level's noise. A short search can't
/// tell which side of an opening is better, and would hardly ever swap.
pub(super) fn choose_before_swap(game: &Kalah, style: Style, rng: &mut Rng) -> Option<Move> {
    game.swapper?;
    let noisy = |(mv, margin): (Move, i32)| (margin * UNIT + (style.noise * gumbel(rng)) as i32, mv);
    book::move_margins(game)?.into_iter().map(noisy).max().map(|(_, mv)| mv)
}
