//! Sungka has no solver and no tables: the search does everything.

mod node;

use self::node::SungkaNode;
use super::mancala;
use crate::{
    engine::{
        Tables, Valuation,
        game_engine::{GameEngine, PuzzleFn},
        level::LevelSettings,
        search::{Budget, Node},
    },
    rules::{Seat, games::sungka::Sungka},
};

#[derive(Default)]
pub(crate) struct SungkaEngine;

impl GameEngine for SungkaEngine {
    type Game = Sungka;

    const LEVELS: [LevelSettings; 8] = [
        LevelSettings { depth: 1, nodes: 100, noise: 100.0 },
        LevelSettings { depth: 1, nodes: 100, noise: 32.0 },
        LevelSettings { depth: 1, nodes: 100, noise: 14.0 },
        LevelSettings { depth: 1, nodes: 100, noise: 4.0 },
        LevelSettings { depth: 2, nodes: 200, noise: 4.0 },
        LevelSettings { depth: 5, nodes: 1_500, noise: 2.0 },
        LevelSettings { depth: 7, nodes: 5_000, noise: 1.5 },
        LevelSettings { depth: 120, nodes: 500_000, noise: 0.1 },
    ];

    const PUZZLES: Option<PuzzleFn> = Some(mancala::puzzle::<SungkaEngine>);

    fn node(game: &Sungka) -> impl Node {
        SungkaNode::of(game)
    }

    fn value_moves(&mut self, game: &Sungka, seat: Seat, _: &Tables, budget: Budget) -> Vec<Valuation> {
        mancala::value_moves_by_search(&SungkaNode::of(game), seat, budget)
    }
}
