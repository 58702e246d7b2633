//! A choice that both seats make at once. Any fixed move could be foreseen and answered, so a bot draws from a mix.

use std::{collections::HashMap, time::Instant};

use rand::seq::IndexedRandom;

use super::{Budget, Equilibrium, Node, chances, pairs};
use crate::{
    engine::Rng,
    rules::{Move, Seat},
};

/// Every level gets as many: a mix from a shallower search could be beaten by one move, game after game.
const NODES: u64 = 400_000;
const MOST_MIXES: usize = 1_000;

/// Keeps the mixes that it has worked out, since every game with the same rules needs the same few.
#[derive(Default)]
pub(crate) struct MixedStrategies(HashMap<(u64, Seat), Vec<(Move, f64)>>);

impl MixedStrategies {
    pub(crate) fn choose(&mut self, node: &impl Node, seat: Seat, deadline: Option<Instant>, rng: &mut Rng) -> Move {
        let key = (node.key(), seat);
        let mix = self.0.remove(&key).unwrap_or_else(|| {
            let payoffs = chances(&pairs(node, seat), seat, Budget { deadline, ..Budget::nodes(NODES) });
            let moves = node.moves(seat);
            moves.iter().copied().zip(Equilibrium::of(&payoffs, moves.len()).rows).collect()
        });
        let choice = mix.choose_weighted(rng, |(_, chance)| *chance).expect("the chances add up to 1").0;
        if self.0.len() >= MOST_MIXES {
            self.0.clear();
        }
        if deadline.is_none_or(|deadline| Instant::now() < deadline) {
            self.0.insert(key, mix);
        }
        choice
    }
}
