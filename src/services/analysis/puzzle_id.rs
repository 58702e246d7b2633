//! Naming puzzles, and choosing one for a day.

use std::{fmt, str::FromStr};

use jiff::civil::Date;

use crate::{
    engine::puzzle,
    wire::{Code, Problem},
};

/// From Monday to Sunday.
const DAILY_DIFFICULTIES: [u8; 7] = [1, 2, 2, 3, 3, 4, 5];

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
