//! A secret choice in Sungka's race. Any one pit could be foreseen and answered, so the bot draws from a mix.

use std::{collections::HashMap, time::Instant};

use rand::seq::IndexedRandom;

use crate::{
    engine::{
        Dice,
        search::{self, Effort, Node, equilibrium::Equilibrium},
    },
    rules::{Move, Seat},
};

/// Every level gets as many: a mix from a shallower search could be beaten by one pit, game after game.
const NODES: u64 = 400_000;
const MOST_MIXES: usize = 1_000;

/// Keeps the mixes that it has worked out, since every game with the same rules needs the same few.
#[derive(Default)]
pub(super) struct Racer(HashMap<(u64, Seat), Vec<(Move, f64)>>);

impl Racer {
    pub(super) fn choose(&mut self, node: &impl Node, seat: Seat, deadline: Option<Instant>, dice: &mut Dice) -> Move {
        let key = (node.key(), seat);
        let mix = self.0.remove(&key).unwrap_or_else(|| {
            let payoffs =
                search::chances(&search::pairs(node, seat), seat, Effort { deadline, ..Effort::nodes(NODES) });
            let moves = node.moves(seat);
            moves.iter().copied().zip(Equilibrium::of(&payoffs, moves.len()).rows).collect()
        });
        let choice = mix.choose_weighted(dice, |(_, chance)| *chance).expect("the chances add up to 1").0;
        if self.0.len() >= MOST_MIXES {
            self.0.clear();
        }
        if deadline.is_none_or(|deadline| Instant::now() < deadline) {
            self.0.insert(key, mix);
        }
        choice
    }
}
