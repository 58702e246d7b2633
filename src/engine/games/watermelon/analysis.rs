//! The value of each move: from the tables, or else from the search.

use super::{
    node::WatermelonNode,
    values::{Value, may_repeat, move_values_in_play},
};
use crate::{
    engine::{
        Tables, Valuation, Verdict,
        search::{self, Budget, Estimate, Node, WIN},
    },
    rules::{Move, games::watermelon::Watermelon},
};

pub(super) fn value_moves(game: &Watermelon, tables: &Tables, budget: Budget) -> Vec<Valuation> {
    if let Some(moves) = move_values_in_play(tables, game) {
        let solved = |(_, value): (Move, Value)| match may_repeat(tables, game, value) {
            true => Valuation::guessed(value.verdict().points()),
            false => Valuation { to_capture: value.to_capture(), ..Valuation::proved(value.verdict()) },
        };
        return moves.into_iter().map(solved).collect();
    }
    let children = search::children(&WatermelonNode::of(game), game.mover);
    let searched = |(child, Estimate { score, exact }): (&WatermelonNode, Estimate)| match score {
        0 if exact => Valuation::proved(Verdict::Draw),
        _ if score.abs() >= WIN => Valuation { exact: false, ..Valuation::proved(Verdict::of(score)) },
        _ => Valuation::guessed(child.expected_points(score)),
    };
    children.iter().zip(search::estimate(&children, game.mover, budget)).map(searched).collect()
}
