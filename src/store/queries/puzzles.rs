//! The puzzles that players have tried, and their ratings at them.

use uuid::Uuid;

use super::ratings::glicko;
use crate::{
    domain::{
        puzzles::{Attempt, PuzzleKey, SolverRating},
        ratings::Rating,
    },
    rules::GameKind,
    store::db::{BatchedDelete, Row, Sql, Store, StoreError, Tx, sql},
};

pub(super) const ATTEMPTS: &str = "SELECT game, difficulty, number, tried_at, first_try, rating_change, solved, \
                                   streak_day FROM puzzle_attempts WHERE player = $1";
const RATINGS: &str = "SELECT game, rating, deviation, volatility, rated_at, tried, first_tries \
                       FROM puzzle_ratings WHERE player = $1";

pub(super) fn attempt(row: &Row) -> Result<Attempt, StoreError> {
    let puzzle = PuzzleKey {
        game: row.get_enum("game")?,
        difficulty: row.get::<i64>("difficulty")? as u8,
        number: row.get::<i64>("number")? as u32,
    };
    Ok(Attempt {
        puzzle,
        tried_at: row.get("tried_at")?,
        first_try: row.get("first_try")?,
        rating_change: row.get("rating_change")?,
        solved: row.get("solved")?,
        streak_day: row.get("streak_day")?,
    })
}

fn solver_rating(row: &Row) -> Result<SolverRating, StoreError> {
    let rating = Rating { glicko: glicko(row)?, games: row.get("tried")?, rated_at: row.get("rated_at")? };
    Ok(SolverRating { rating, first_tries: row.get("first_tries")? })
}

/// Narrows a statement to one puzzle.
pub(super) fn of_puzzle(statement: Sql, PuzzleKey { game, difficulty, number }: PuzzleKey) -> Sql {
    statement
        .push_bind(" AND game = ", game.name())
        .push_bind(" AND difficulty = ", difficulty)
        .push_bind(" AND number = ", number)
}

fn select_rating(player: Uuid, game: GameKind) -> Sql {
    sql(RATINGS).bind(player).push_bind(" AND game = ", game.name())
}

impl Store {
    pub(crate) async fn puzzle_attempt(&self, player: Uuid, puzzle: PuzzleKey) -> Result<Option<Attempt>, StoreError> {
        self.fetch(of_puzzle(sql(ATTEMPTS).bind(player), puzzle)).await?.first().map(attempt).transpose()
    }

    /// By keyset paging, in the order of the puzzles' games and ids.
    pub(crate) async fn puzzle_attempts(
        &self,
        player: Uuid,
        after: Option<PuzzleKey>,
        limit: u32,
    ) -> Result<Vec<Attempt>, StoreError> {
        let (game, difficulty, number) = after.map_or(("", 0, 0), |key| (key.game.name(), key.difficulty, key.number));
        let query = sql(ATTEMPTS)
            .push(" AND (game, difficulty, number) > ($2, $3, $4) ORDER BY game, difficulty, number LIMIT $5");
        let query = query.bind(player).bind(game).bind(difficulty).bind(number).bind(limit);
        self.fetch(query).await?.iter().map(attempt).collect()
    }

    /// Those of these numbers that the player has tried.
    pub(crate) async fn tried_puzzles(
        &self,
        player: Uuid,
        game: GameKind,
        difficulty: u8,
        numbers: &[u32],
    ) -> Result<Vec<u32>, StoreError> {
        let query = "SELECT number FROM puzzle_attempts WHERE player = $1 AND game = $2 AND difficulty = $3 \
                     AND number IN ";
        let query = sql(query).bind(player).bind(game.name()).bind(difficulty).push_list(numbers.iter().copied());
        self.fetch(query).await?.iter().map(|row| Ok(row.get::<i64>("number")? as u32)).collect()
    }

    /// Ascending.
    pub(crate) async fn streak_days(&self, player: Uuid) -> Result<Vec<i64>, StoreError> {
        let query = "SELECT DISTINCT streak_day FROM puzzle_attempts WHERE player = $1 AND streak_day IS NOT NULL \
                     ORDER BY streak_day";
        self.fetch(sql(query).bind(player)).await?.iter().map(|row| row.get("streak_day")).collect()
    }

    /// A newcomer's, if the player has tried none of this game's puzzles.
    pub(crate) async fn puzzle_rating(&self, player: Uuid, game: GameKind) -> Result<SolverRating, StoreError> {
        self.fetch(select_rating(player, game)).await?.first().map_or(Ok(SolverRating::default()), solver_rating)
    }

    /// Those that exist.
    pub(crate) async fn puzzle_ratings(&self, player: Uuid) -> Result<Vec<(GameKind, SolverRating)>, StoreError> {
        let rows = self.fetch(sql(RATINGS).bind(player).push(" ORDER BY game")).await?;
        rows.iter().map(|row| Ok((row.get_enum("game")?, solver_rating(row)?))).collect()
    }

    /// There may be too many for the last commit of a departure.
    pub(crate) async fn delete_puzzle_attempts(&self, player: Uuid) -> Result<(), StoreError> {
        let delete = BatchedDelete {
            table: "puzzle_attempts",
            key: "player, game, difficulty, number",
            condition: "player = $1",
            parameter: Some(player.into()),
            order: "tried_at",
        };
        self.delete_in_batches(&delete).await
    }
}

/// Lock the player before any of these.
impl Tx {
    pub(crate) async fn puzzle_attempt(
        &mut self,
        player: Uuid,
        puzzle: PuzzleKey,
    ) -> Result<Option<Attempt>, StoreError> {
        self.fetch(of_puzzle(sql(ATTEMPTS).bind(player), puzzle)).await?.first().map(attempt).transpose()
    }

    pub(crate) async fn puzzle_rating(&mut self, player: Uuid, game: GameKind) -> Result<SolverRating, StoreError> {
        self.fetch(select_rating(player, game)).await?.first().map_or(Ok(SolverRating::default()), solver_rating)
    }

    /// Where the player has tried the puzzle before, that first try stands, and only a solving is added to it.
    pub(crate) async fn add_puzzle_attempt(
        &mut self,
        player: Uuid,
        attempt: Attempt,
        is_merged: bool,
    ) -> Result<(), StoreError> {
        let Attempt { puzzle, tried_at, first_try, rating_change, solved, streak_day } = attempt;
        let upsert = "INSERT INTO puzzle_attempts (player, game, difficulty, number, tried_at, first_try, \
                      rating_change, solved, streak_day, is_merged) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) \
                      ON CONFLICT (player, game, difficulty, number) DO UPDATE SET \
                      solved = puzzle_attempts.solved OR excluded.solved, \
                      streak_day = coalesce(puzzle_attempts.streak_day, excluded.streak_day)";
        let upsert = sql(upsert).bind(player).bind(puzzle.game.name()).bind(puzzle.difficulty).bind(puzzle.number);
        let upsert = upsert.bind(tried_at).bind(first_try).bind(rating_change).bind(solved).bind(streak_day);
        self.execute(upsert.bind(is_merged)).await.map(drop)
    }

    pub(crate) async fn set_puzzle_rating(
        &mut self,
        player: Uuid,
        game: GameKind,
        SolverRating { rating, first_tries }: SolverRating,
    ) -> Result<(), StoreError> {
        let upsert = "INSERT INTO puzzle_ratings (player, game, rating, deviation, volatility, rated_at, tried, \
                      first_tries) VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (player, game) DO UPDATE SET \
                      rating = $3, deviation = $4, volatility = $5, rated_at = $6, tried = $7, first_tries = $8";
        let upsert = sql(upsert).bind(player).bind(game.name());
        let upsert = upsert.bind(rating.glicko.rating).bind(rating.glicko.deviation).bind(rating.glicko.volatility);
        self.execute(upsert.bind(rating.rated_at).bind(rating.games).bind(first_tries)).await.map(drop)
    }
}
