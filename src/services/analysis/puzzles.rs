//! Puzzles are generated on demand, and the recent ones are cached.

use std::time::Instant;

use super::{Analyses, PuzzleId, service::in_time};
use crate::{
    domain::replay::every_standing,
    engine::{Analyst, catalog},
    rules::GameKind,
    wire::{Code, Problem, Puzzle},
};

const MOST_CACHED: usize = 256;

impl Analyses {
    pub(crate) async fn puzzle(&self, game: GameKind, id: PuzzleId) -> Result<Puzzle, Problem> {
        if let Some(puzzle) = self.recent_puzzles.lock().get(&(game, id)) {
            return Ok(puzzle.clone());
        }
        let PuzzleId { difficulty, number } = id;
        let generate = move |analyst: &mut Analyst| catalog::puzzle(game, difficulty, number, analyst.tables());
        let generated = in_time(self.for_positions.run(Instant::now(), generate)).await?;
        let generated = generated.ok_or_else(|| Code::NotFound.because(format!("{} has no puzzles", game.title())))?;
        let setup = generated.setup(game);
        let solution = generated.solution;
        let positions = every_standing(&setup, solution.clone())?.collect::<Result<_, _>>()?;
        let puzzle = Puzzle { id: id.to_string(), difficulty, setup: setup.resolved()?, solution, positions };
        let mut recent = self.recent_puzzles.lock();
        if recent.len() >= MOST_CACHED {
            recent.clear();
        }
        recent.insert((game, id), puzzle.clone());
        Ok(puzzle)
    }
}
