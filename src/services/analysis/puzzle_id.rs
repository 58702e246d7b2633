//! Naming puzzles, and choosing one for a day.

use std::str::FromStr;

use jiff::civil::Date;

use crate::{
    domain::puzzles::PuzzleKey,
    engine::puzzle,
    rules::GameKind,
    wire::{Code, Problem},
};

/// From Monday to Sunday.
const DAILY_DIFFICULTIES: [u8; 7] = [1, 2, 2, 3, 3, 4, 5];
/// Puzzles are drawn from the numbers below this. Daily ones lie above it.
const DRAWN_NUMBERS: u32 = 1_000_000;
/// How many of each kind [`PuzzleId::candidates`] gives.
const CANDIDATES: u32 = 16;

/// Written `3-48213`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PuzzleId {
    pub(super) difficulty: u8,
    pub(super) number: u32,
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
        Ok(PuzzleId { difficulty, number: rand::random_range(0..DRAWN_NUMBERS) })
    }

    /// What to offer next, in order: those that follow `after`, and then some drawn by lot. None is a daily puzzle.
    pub(crate) fn candidates(difficulty: u8, after: Option<PuzzleId>) -> Result<Vec<PuzzleId>, Problem> {
        let last = after.map(|id| id.number).filter(|number| *number < DRAWN_NUMBERS);
        let following = last.into_iter().flat_map(|last| last + 1..=last + CANDIDATES);
        let mut candidates =
            Vec::from_iter(following.map(|number| PuzzleId { difficulty, number: number % DRAWN_NUMBERS }));
        for _ in 0..CANDIDATES {
            candidates.push(PuzzleId::random(Some(difficulty))?);
        }
        candidates.retain(|id| Some(*id) != after);
        Ok(candidates)
    }

    pub(crate) fn of(self, game: GameKind) -> PuzzleKey {
        PuzzleKey { game, difficulty: self.difficulty, number: self.number }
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
