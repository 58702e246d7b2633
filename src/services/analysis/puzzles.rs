//! Puzzles are generated on demand, and the recent ones are cached.

use std::time::Instant;

use super::{Analyses, PuzzleId, service::in_time};
use crate::{
    domain::replay::every_standing,
    engine::{Analyst, Tables, catalog},
    rules::GameKind,
    wire::{Code, Problem, Puzzle},
};

const MOST_CACHED: usize = 256;

impl Analyses {
    pub(crate) async fn puzzle(&self, game: GameKind, id: PuzzleId) -> Result<Puzzle, Problem> {
        if let Some(puzzle) = self.recent_puzzles.lock().get(&(game, id)) {
            return Ok(puzzle.clone());
        }
        let recent = self.recent_puzzles.clone();
        // The worker caches it, so a caller who was told to come back finds it ready.
        let find = move |analyst: &mut Analyst| {
            if let Some(puzzle) = recent.lock().get(&(game, id)) {
                return Ok(puzzle.clone());
            }
            let puzzle = generate(game, id, analyst.tables())?;
            let mut recent = recent.lock();
            if recent.len() >= MOST_CACHED {
                recent.clear();
            }
            recent.insert((game, id), puzzle.clone());
            Ok(puzzle)
        };
        in_time(self.for_positions.run(Instant::now(), find)).await?
    }
}

pub(crate) fn no_puzzles(game: GameKind) -> Problem {
    Code::NotFound.because(format!("{} has no puzzles", game.title()))
}

fn generate(game: GameKind, id: PuzzleId, tables: &Tables) -> Result<Puzzle, Problem> {
    let PuzzleId { difficulty, number } = id;
    let generated = catalog::puzzle(game, difficulty, number, tables);
    let generated = generated.ok_or_else(|| no_puzzles(game))?;
    let setup = generated.setup(game);
    let solution = generated.solution;
    let positions = every_standing(&setup, solution.clone())?.collect::<Result<_, _>>()?;
    Ok(Puzzle { id: id.of(game).id(), difficulty, setup: setup.resolved()?, solution, positions })
}
