//! The top level's Kalah: of the moves that it can prove to win, the one that it likes best.

use super::{
    solver::{Limit, Solver, in_play},
    tables::{Endgames, Shape},
};
use crate::{
    engine::{
        Dice, Tables,
        bot::{level::Style, rank},
        search::Node,
    },
    rules::{Move, games::kalah::Kalah},
};

const MEMORY: usize = 64 << 20;
/// A board with no more seeds than this beyond its endgame table is worth proving at length. With the
/// built tables, that is the whole standard game.
const REACH: i32 = 28;
const NODES_IN_REACH: u64 = 40_000_000;
const NODES_BEYOND: u64 = 200_000;

/// Keeps its proofs from move to move.
#[derive(Default)]
pub(crate) struct Prover(Option<Solver>);

impl Prover {
    pub(crate) fn choose(&mut self, game: &Kalah, tables: &Tables, style: Style, dice: &mut Dice) -> Move {
        let seat = game.mover.expect("the game is not over");
        let moves = rank(game, seat, Style { effort: style.effort.hurried(), ..style }, dice);
        let in_reach = in_play(game) <= Endgames::of(tables, Shape::of(game)).seeds + REACH;
        let mut nodes = if in_reach { NODES_IN_REACH } else { NODES_BEYOND };
        let solver = self.0.get_or_insert_with(|| Solver::new(tables, MEMORY));
        // A move is passed over only when it is proved to fall short: first of a win, then of a draw.
        for margin in [1, 0] {
            for &mv in &moves {
                let limit = Limit { nodes: Some(nodes), deadline: style.effort.deadline, helpers: 0 };
                let proof = solver.reach(&game.after(seat, mv), seat, margin, limit);
                nodes = nodes.saturating_sub(proof.nodes);
                if proof.at_most >= margin {
                    return mv;
                }
            }
        }
        moves[0]
    }
}
