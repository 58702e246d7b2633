//! A player's tries at puzzles, and the choice of their next.

use jiff::{civil::Date, tz::TimeZone};
use uuid::Uuid;

use super::Practice;
use crate::{
    domain::puzzles::{Attempt, SolverRating, day_number, is_current, is_solution, streaks},
    engine::catalog,
    rules::GameKind,
    services::{
        analysis::{Analyses, PuzzleId, no_puzzles},
        storage_budget::ROW_BYTES,
    },
    support::worker_pool::too_busy,
    wire::{Code, NewPuzzleAttempt, Problem, PuzzleAttempt, PuzzleRecord},
};

fn check_has_puzzles(game: GameKind) -> Result<(), Problem> {
    if catalog::has_puzzles(game) { Ok(()) } else { Err(no_puzzles(game)) }
}

impl Practice {
    /// `date` is the player's own, and `puzzle` one to tell of besides that day's.
    pub(crate) async fn puzzle_record(
        &self,
        player: Uuid,
        game: GameKind,
        date: Option<Date>,
        puzzle: Option<PuzzleId>,
    ) -> Result<PuzzleRecord, Problem> {
        check_has_puzzles(game)?;
        let date = date.unwrap_or_else(|| self.today_in_utc());
        // Before the rating, so that an answer which has the attempt has its rating too.
        let attempt = match puzzle {
            Some(id) => self.attempt_at(player, game, id).await?,
            None => None,
        };
        let daily = self.attempt_at(player, game, PuzzleId::daily(date)).await?;
        let (streak, best_streak) = streaks(&self.store.streak_days(player).await?, day_number(date));
        let rating = self.store.puzzle_rating(player, game).await?.view(game, self.store.now());
        Ok(PuzzleRecord { rating, streak, best_streak, daily, attempt })
    }

    /// Only the first try to arrive is rated. A later one can only add that the puzzle was solved in the end.
    pub(crate) async fn record_attempt(
        &self,
        player: Uuid,
        game: GameKind,
        id: PuzzleId,
        sent: &NewPuzzleAttempt,
        analyses: &Analyses,
    ) -> Result<PuzzleRecord, Problem> {
        check_has_puzzles(game)?;
        if sent.moves.is_empty() && !sent.missed {
            return Err(Code::BadRequest.because("an attempt needs moves, or missed"));
        }
        // A bare miss doesn't wait for the engine.
        let solved = !sent.moves.is_empty() && is_solution(&analyses.puzzle(game, id).await?, &sent.moves)?;
        let date = sent.date.unwrap_or_else(|| self.today_in_utc());
        let now = self.store.now();
        let unix_ms = self.store.calendar().timestamp(now).as_millisecond();
        let is_for_streak = solved && id == PuzzleId::daily(date) && is_current(date, unix_ms);
        let attempt = Attempt {
            puzzle: id.of(game),
            tried_at: now,
            first_try: solved && !sent.missed,
            rating_change: 0,
            solved,
            streak_day: is_for_streak.then(|| day_number(date)),
        };
        self.store_attempt(player, attempt).await?;
        self.puzzle_record(player, game, Some(date), Some(id)).await
    }

    async fn store_attempt(&self, player: Uuid, mut attempt: Attempt) -> Result<(), Problem> {
        let puzzle = attempt.puzzle;
        let (_locked, mut tx) = self.begin(player).await?;
        if tx.puzzle_attempt(player, puzzle).await?.is_none() {
            self.limits.storage.admit_bulk(player)?;
            self.limits.storage.charge(player, ROW_BYTES);
            let before = tx.puzzle_rating(player, puzzle.game).await?;
            let after = before.after_first_try(puzzle.difficulty, attempt.first_try, attempt.tried_at);
            attempt.rating_change = after.rating.shown() - before.rating.shown();
            tx.set_puzzle_rating(player, puzzle.game, after).await?;
        }
        tx.add_puzzle_attempt(player, attempt, false).await?;
        Ok(tx.commit().await?)
    }

    /// One that the player has not tried, and that suits their rating unless they name a difficulty.
    pub(crate) async fn next_puzzle(
        &self,
        player: Option<Uuid>,
        game: GameKind,
        difficulty: Option<u8>,
        after: Option<PuzzleId>,
    ) -> Result<PuzzleId, Problem> {
        let difficulty = match (difficulty, player) {
            (Some(chosen), _) => chosen,
            (None, Some(player)) => self.store.puzzle_rating(player, game).await?.difficulty(),
            (None, None) => SolverRating::default().difficulty(),
        };
        let candidates = PuzzleId::candidates(difficulty, after)?;
        let numbers = Vec::from_iter(candidates.iter().map(|id| id.of(game).number));
        let tried = match player {
            Some(player) => self.store.tried_puzzles(player, game, difficulty, &numbers).await?,
            None => Vec::new(),
        };
        // Another call draws other candidates.
        candidates.into_iter().find(|id| !tried.contains(&id.of(game).number)).ok_or_else(too_busy)
    }

    async fn attempt_at(&self, player: Uuid, game: GameKind, id: PuzzleId) -> Result<Option<PuzzleAttempt>, Problem> {
        let attempt = self.store.puzzle_attempt(player, id.of(game)).await?;
        Ok(attempt.map(|attempt| attempt.view(&self.store.calendar())))
    }

    fn today_in_utc(&self) -> Date {
        TimeZone::UTC.to_datetime(self.store.calendar().timestamp(self.store.now())).date()
    }
}
