use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::rules::{GameKind, Move};

/// A try at a puzzle: a miss, or moves, or both.
#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"moves": ["3"]})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewPuzzleAttempt {
    /// The solver's own moves: the whole solution, or as far as a wrong one.
    #[serde(default)]
    pub moves: Vec<Move>,
    /// The player has made a wrong move before these, or has had help.
    #[serde(default)]
    pub missed: bool,
    /// The player's own date, such as `2026-01-31`. Left out, it is today in UTC.
    #[schema(value_type = Option<String>, format = Date)]
    pub date: Option<Date>,
}

/// How a player has done at one puzzle.
#[derive(Serialize, ToSchema)]
pub(crate) struct PuzzleAttempt {
    pub game: GameKind,
    pub id: String,
    /// At any try.
    pub solved: bool,
    /// It was solved with no wrong move and no help. This never changes.
    pub first_try: bool,
    /// What the first try did to the rating.
    pub rating_change: i64,
    /// It is a daily puzzle, and was solved on its own day.
    pub counts_for_streak: bool,
    /// When the server heard of the first try.
    #[schema(value_type = String, format = DateTime)]
    pub tried_at: Timestamp,
}

/// A player's Glicko-2 rating at one game's puzzles.
#[derive(Serialize, ToSchema)]
pub(crate) struct PuzzleRating {
    pub game: GameKind,
    pub rating: i64,
    pub deviation: i64,
    pub provisional: bool,
    /// How many different puzzles.
    pub tried: i64,
    /// How many of them were solved at the first try.
    pub first_tries: i64,
}

/// What the server remembers of a player at one game's puzzles.
#[derive(Serialize, ToSchema)]
pub(crate) struct PuzzleRecord {
    #[serde(flatten)]
    pub rating: PuzzleRating,
    /// The days in a row, up to the date or the day before it, with a daily puzzle of any game solved.
    pub streak: u32,
    pub best_streak: u32,
    /// At the date's daily puzzle. Null if it has not been tried.
    #[schema(required)]
    pub daily: Option<PuzzleAttempt>,
    /// At the puzzle that the request names. Null if it names none, or that has not been tried.
    #[schema(required)]
    pub attempt: Option<PuzzleAttempt>,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"game": "kalah", "lesson": "sow"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewFinishedLesson {
    pub game: GameKind,
    /// The client's name for it.
    #[schema(pattern = "^[a-z0-9_]{1,32}$")]
    pub lesson: String,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct FinishedLesson {
    pub game: GameKind,
    pub lesson: String,
    /// When the server first heard of it.
    #[schema(value_type = String, format = DateTime)]
    pub finished_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct FinishedLessons {
    /// Oldest first.
    pub lessons: Vec<FinishedLesson>,
}

/// A pupil's puzzles and lessons in a period.
#[derive(Serialize, ToSchema)]
pub(crate) struct PracticeTotals {
    /// Those whose first try was in the period.
    pub puzzles_tried: i64,
    /// How many of them were solved at that try.
    pub puzzles_solved: i64,
    /// Those that were first finished in the period.
    pub lessons_finished: i64,
}

/// What lies behind a pupil's totals.
#[derive(Serialize, ToSchema)]
pub(crate) struct PupilPractice {
    /// The latest 50, newest first.
    pub puzzles: Vec<PupilPuzzle>,
    /// Oldest first.
    pub lessons: Vec<FinishedLesson>,
}

/// A pupil's first try at a puzzle.
#[derive(Serialize, ToSchema)]
pub(crate) struct PupilPuzzle {
    pub game: GameKind,
    pub id: String,
    pub difficulty: u8,
    /// It was solved with no wrong move and no help.
    pub first_try: bool,
    #[schema(value_type = String, format = DateTime)]
    pub tried_at: Timestamp,
}
