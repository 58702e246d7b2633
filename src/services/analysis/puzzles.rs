//! Naming puzzles, and choosing one for a day.

use std::{fmt, str::FromStr, time::Instant};

use jiff::civil::Date;

use super::{Analyses, in_time};
use crate::{
    domain::replay::every_standing,
    engine::{Analyst, catalog, puzzle},
    rules::GameKind,
    wire::{Code, Problem, Puzzle},
};

const MOST_REMEMBERED: usize = 256;
/// From Monday to Sunday.
const DAILY_DIFFICULTIES: [u8; 7] = [1, 2, 2, 3, 3, 4, 5];

/// Written `3-48213`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PuzzleId {
    difficulty: u8,
    number: u32,
}

impl PuzzleId {
    pub(crate) fn daily(date: Date) -> PuzzleId {
        let difficulty = DAILY_DIFFICULTIES[date.weekday().to_monday_zero_offset() as usize];
        let [year, month, day] = [date.year(), date.month().into(), date.day().into()].map(|part| part.unsigned_abs());
        PuzzleId { difficulty, number: u32::from(year) * 10_000 + u32::from(month * 100 + day) }
    }

    pub(crate) fn random(difficulty: Option<u8>) -> Result<PuzzleId, Problem> {
        let difficulty = difficulty.unwrap_or_else(|| rand::random_range(puzzle::DIFFICULTIES));
        if !puzzle::DIFFICULTIES.contains(&difficulty) {
            return Err(Code::BadRequest.because(format!("difficulty must be from 1 to 5, not {difficulty}")));
        }
        Ok(PuzzleId { difficulty, number: rand::random_range(0..1_000_000) })
    }
}

impl FromStr for PuzzleId {
    type Err = Problem;

    fn from_str(text: &str) -> Result<PuzzleId, Problem> {
        let read = |(difficulty, number): (&str, &str)| {
            let difficulty = difficulty.parse().ok().filter(|difficulty| puzzle::DIFFICULTIES.contains(difficulty))?;
            Some(PuzzleId { difficulty, number: number.parse().ok()? })
        };
        let unknown = || Code::NotFound.because(format!("there is no puzzle {text:?}: an id is such as 3-48213"));
        text.trim().split_once('-').and_then(read).ok_or_else(unknown)
    }
}

impl fmt::Display for PuzzleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.difficulty, self.number)
    }
}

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
        let positions = every_standing(&setup, &solution)?;
        let puzzle = Puzzle { id: id.to_string(), difficulty, setup: setup.resolved()?, solution, positions };
        let mut recent = self.recent_puzzles.lock();
        if recent.len() >= MOST_REMEMBERED {
            recent.clear();
        }
        recent.insert((game, id), puzzle.clone());
        Ok(puzzle)
    }
}
