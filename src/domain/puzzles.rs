//! What a try at a puzzle counts for: its verdict, the rating and the streak.

use jiff::civil::Date;
use skillratings::glicko2::Glicko2Rating;

use super::ratings::Rating;
use crate::{
    rules::{GameKind, Move},
    support::time::{Calendar, DAY, HOUR, Millis},
    wire::{Code, Problem, Puzzle, PuzzleAttempt, PuzzleRating},
};

/// What a puzzle of each difficulty is rated. A newcomer is at the second.
const PUZZLE_RATINGS: [(u8, i64); 5] = [(1, 1200), (2, 1500), (3, 1800), (4, 2100), (5, 2400)];
/// Puzzles of one difficulty are not all equally hard.
const PUZZLE_DEVIATION: f64 = 100.0;
/// The time zones furthest from UTC.
const MOST_BEHIND: Millis = 12 * HOUR;
const MOST_AHEAD: Millis = 14 * HOUR;
/// A device that was offline may tell of a day's puzzle this long after the day.
const LATEST_REPORT: Millis = DAY;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PuzzleKey {
    pub game: GameKind,
    pub difficulty: u8,
    pub number: u32,
}

impl PuzzleKey {
    pub(crate) fn id(self) -> String {
        format!("{}-{}", self.difficulty, self.number)
    }
}

/// All of one player's tries at one puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Attempt {
    pub puzzle: PuzzleKey,
    pub tried_at: Millis,
    pub first_try: bool,
    pub rating_change: i64,
    pub solved: bool,
    /// See [`day_number`]. Only a daily puzzle that was solved on its own day has one.
    pub streak_day: Option<i64>,
}

impl Attempt {
    pub(crate) fn view(&self, calendar: &Calendar) -> PuzzleAttempt {
        PuzzleAttempt {
            game: self.puzzle.game,
            id: self.puzzle.id(),
            solved: self.solved,
            first_try: self.first_try,
            rating_change: self.rating_change,
            counts_for_streak: self.streak_day.is_some(),
            tried_at: calendar.timestamp(self.tried_at),
        }
    }
}

/// A player's rating at one game's puzzles. Its `games` are the puzzles tried.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SolverRating {
    pub rating: Rating,
    pub first_tries: i64,
}

impl SolverRating {
    /// A first try is rated as a match against the puzzle, so it has the bounds of every rating.
    pub(crate) fn after_first_try(self, difficulty: u8, is_solved: bool, at: Millis) -> SolverRating {
        let (_, rating) = PUZZLE_RATINGS[usize::from(difficulty - 1)];
        let glicko = Glicko2Rating { rating: rating as f64, deviation: PUZZLE_DEVIATION, ..Glicko2Rating::new() };
        let puzzle = Rating { glicko, ..Rating::default() };
        let [rating, _] = Rating::after_match([self.rating, puzzle], if is_solved { 2 } else { 0 }, at);
        SolverRating { rating, first_tries: self.first_tries + i64::from(is_solved) }
    }

    /// The difficulty whose rating is nearest.
    pub(crate) fn difficulty(&self) -> u8 {
        let nearest = PUZZLE_RATINGS.into_iter().min_by_key(|(_, rating)| rating.abs_diff(self.rating.shown()));
        nearest.expect("there are difficulties").0
    }

    pub(crate) fn view(&self, game: GameKind, at: Millis) -> PuzzleRating {
        let shown = self.rating.view(game, at);
        PuzzleRating {
            game,
            rating: shown.rating,
            deviation: shown.deviation,
            provisional: shown.provisional,
            tried: shown.games,
            first_tries: self.first_tries,
        }
    }
}

/// Whether the solver's moves are the solution. They must be all of it, or end at their first wrong move.
pub(crate) fn is_solution(puzzle: &Puzzle, moves: &[Move]) -> Result<bool, Problem> {
    let solver = puzzle.solution[0].seat;
    let turns = Vec::from_iter(puzzle.solution.iter().zip(&puzzle.positions).filter(|(made, _)| made.seat == solver));
    let right = moves.iter().zip(&turns).take_while(|(mv, (made, _))| **mv == made.mv).count();
    match (&moves[right..], turns.get(right)) {
        ([], None) => Ok(true),
        ([], Some(_)) => {
            Err(Code::BadRequest.because("these moves are right, and the solution goes on: send all of it"))
        }
        ([wrong], Some((_, before))) if before.legal[solver].contains(wrong) => Ok(false),
        ([illegal], Some(_)) => Err(Code::IllegalMove.because(format!("move {}: {illegal} is not legal", right + 1))),
        _ => Err(Code::BadRequest.because("the moves must end with the solution, or with the first wrong one")),
    }
}

/// The days since 1970.
pub(crate) fn day_number(date: Date) -> i64 {
    date.duration_since(Date::constant(1970, 1, 1)).as_hours() / 24
}

/// Whether it is this date somewhere, or has just been. `unix_ms` is the system's time.
pub(crate) fn is_current(date: Date, unix_ms: Millis) -> bool {
    let [first, last] = [unix_ms - MOST_BEHIND - LATEST_REPORT, unix_ms + MOST_AHEAD].map(|at| at.div_euclid(DAY));
    (first..=last).contains(&day_number(date))
}

/// The streak that `today` can still continue, and the longest. The days must ascend, with none twice.
pub(crate) fn streaks(days: &[i64], today: i64) -> (u32, u32) {
    let runs = || days.chunk_by(|day, next| day + 1 == *next);
    // One who has travelled west may have solved tomorrow's already.
    let current = runs().rfind(|run| run[0] <= today + 1 && run[run.len() - 1] >= today - 1);
    (current.map_or(0, <[i64]>::len) as u32, runs().map(<[i64]>::len).max().unwrap_or(0) as u32)
}
