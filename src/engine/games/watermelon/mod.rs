//! Watermelon Chess is solved by tables. The search plays the lower levels, and stands in for tables that are missing.

mod analysis;
mod bot;
mod node;
pub(super) mod puzzles;
mod solver;
mod tables;
mod values;

use self::{
    node::WatermelonNode,
    puzzles::WatermelonPuzzles,
    tables::{Class, TableKey},
};
use crate::{
    engine::{
        Rng, Tables, Valuation,
        game_engine::{GameEngine, PuzzleFn, SolveFn},
        level::{LevelSettings, Style},
        puzzle::PuzzleGenerator,
        search::{Budget, Node},
        tables::TableSpec,
    },
    rules::{Move, Seat, games::watermelon::Watermelon},
};

#[derive(Default)]
pub(crate) struct WatermelonEngine;

impl GameEngine for WatermelonEngine {
    type Game = Watermelon;

    /// A piece counts as ten seeds.
    const LEVELS: [LevelSettings; 8] = [
        LevelSettings { depth: 1, nodes: 100, noise: 2.5 },
        LevelSettings { depth: 2, nodes: 400, noise: 3.0 },
        LevelSettings { depth: 2, nodes: 400, noise: 0.6 },
        LevelSettings { depth: 3, nodes: 1_500, noise: 0.8 },
        LevelSettings { depth: 4, nodes: 4_000, noise: 0.6 },
        LevelSettings { depth: 5, nodes: 8_000, noise: 0.4 },
        LevelSettings { depth: 6, nodes: 15_000, noise: 0.3 },
        LevelSettings { depth: 120, nodes: 300_000, noise: 0.05 },
    ];

    const SOLVER: Option<SolveFn<WatermelonEngine>> =
        Some(|_, game, tables, options| solver::solve(game, tables, options));

    const PUZZLES: Option<PuzzleFn> =
        Some(|difficulty, tables, rng| WatermelonPuzzles::new(tables).generate(difficulty, rng));

    fn node(game: &Watermelon) -> impl Node {
        WatermelonNode::of(game)
    }

    fn value_moves(&mut self, game: &Watermelon, _: Seat, tables: &Tables, budget: Budget) -> Vec<Valuation> {
        analysis::value_moves(game, tables, budget)
    }

    fn perfect_move(&mut self, game: &Watermelon, tables: &Tables, style: Style, rng: &mut Rng) -> Option<Move> {
        bot::choose(game, tables, style.budget, rng)
    }

    fn tables() -> Vec<Box<dyn TableSpec>> {
        TableKey::all().map(|key| Box::new(key) as _).collect()
    }

    fn tables_for(game: &Watermelon) -> Vec<Box<dyn TableSpec>> {
        Class::of(game).tables_needed().map(|key| Box::new(key) as _).collect()
    }

    fn table_statistics(tables: &Tables) -> Vec<String> {
        tables::statistics(tables)
    }
}
