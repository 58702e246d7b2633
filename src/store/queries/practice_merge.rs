//! Passing a guest's puzzles and lessons to the account that takes them over.

use uuid::Uuid;

use super::{
    lessons::MOST_LESSONS,
    puzzles::{ATTEMPTS, attempt, of_puzzle},
};
use crate::store::db::{Store, StoreError, Tx, sql};

/// Each takes two statements, and a move on SQLite waits for them all.
const ATTEMPTS_AT_ONCE: u32 = 20;

impl Store {
    /// Passes on some of the guest's attempts, and after the last of them the rest. False once all has passed.
    pub(crate) async fn transfer_some_practice(&self, guest: Uuid, heir: Uuid) -> Result<bool, StoreError> {
        let mut tx = self.begin().await?;
        // Two nodes take turns, and the heir's own tries wait.
        tx.lock_players(&[heir]).await?;
        if tx.has_departure(heir).await? {
            return Ok(false);
        }
        tx.execute(self.departure_renewal(guest)).await?;
        let rows = tx.fetch(sql(ATTEMPTS).bind(guest).push_bind(" LIMIT ", ATTEMPTS_AT_ONCE)).await?;
        let attempts = rows.iter().map(attempt).collect::<Result<Vec<_>, _>>()?;
        for &moved in &attempts {
            tx.add_puzzle_attempt(heir, moved, true).await?;
            tx.execute(of_puzzle(sql("DELETE FROM puzzle_attempts WHERE player = $1").bind(guest), moved.puzzle))
                .await?;
        }
        if attempts.is_empty() {
            tx.transfer_puzzle_ratings(guest, heir).await?;
            tx.transfer_lessons(guest, heir).await?;
        }
        tx.commit().await?;
        Ok(!attempts.is_empty())
    }
}

impl Tx {
    /// The heir keeps a rating of their own, and its counts take in the guest's puzzles.
    async fn transfer_puzzle_ratings(&mut self, guest: Uuid, heir: Uuid) -> Result<(), StoreError> {
        let inherit = "INSERT INTO puzzle_ratings (player, game, rating, deviation, volatility, rated_at, tried, \
                       first_tries) SELECT $2, game, rating, deviation, volatility, rated_at, tried, first_tries \
                       FROM puzzle_ratings WHERE player = $1 ON CONFLICT DO NOTHING";
        let recount = "UPDATE puzzle_ratings SET (tried, first_tries) = \
                       (SELECT count(*), count(CASE WHEN first_try THEN 1 END) FROM puzzle_attempts a \
                        WHERE a.player = $2 AND a.game = puzzle_ratings.game) \
                       WHERE player = $2 AND game IN (SELECT g.game FROM puzzle_ratings g WHERE g.player = $1)";
        for statement in [inherit, recount] {
            self.execute(sql(statement).bind(guest).bind(heir)).await?;
        }
        Ok(())
    }

    /// As far as the heir has room for them.
    async fn transfer_lessons(&mut self, guest: Uuid, heir: Uuid) -> Result<(), StoreError> {
        let room = MOST_LESSONS.saturating_sub(self.count_lessons(heir).await?);
        let insert = "INSERT INTO finished_lessons (player, game, lesson, finished_at, is_merged) \
                      SELECT $2, game, lesson, finished_at, TRUE FROM finished_lessons g WHERE player = $1 \
                      AND NOT EXISTS (SELECT 1 FROM finished_lessons h \
                                      WHERE h.player = $2 AND h.game = g.game AND h.lesson = g.lesson) \
                      ORDER BY finished_at LIMIT $3";
        self.execute(sql(insert).bind(guest).bind(heir).bind(room)).await.map(drop)
    }
}
