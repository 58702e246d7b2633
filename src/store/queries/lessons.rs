//! The lessons that players have finished.

use uuid::Uuid;

use crate::{
    rules::GameKind,
    store::db::{Sql, Store, StoreError, Tx, sql},
    support::time::Millis,
    wire::FinishedLesson,
};

/// For one player, of all games together.
pub(crate) const MOST_LESSONS: u32 = 200;
pub(super) const LESSONS: &str = "SELECT game, lesson, finished_at FROM finished_lessons WHERE player = $1";

impl Store {
    /// Oldest first.
    pub(crate) async fn finished_lessons(&self, player: Uuid) -> Result<Vec<FinishedLesson>, StoreError> {
        self.fetch_lessons(sql(LESSONS).bind(player)).await
    }

    /// `query` begins with [`LESSONS`].
    pub(super) async fn fetch_lessons(&self, query: Sql) -> Result<Vec<FinishedLesson>, StoreError> {
        let rows = self.fetch(query.push(" ORDER BY finished_at, game, lesson")).await?;
        let calendar = self.calendar();
        rows.iter()
            .map(|row| {
                Ok(FinishedLesson {
                    game: row.get_enum("game")?,
                    lesson: row.get("lesson")?,
                    finished_at: calendar.timestamp(row.get("finished_at")?),
                })
            })
            .collect()
    }
}

impl Tx {
    /// False if the player had finished it before.
    pub(crate) async fn add_finished_lesson(
        &mut self,
        player: Uuid,
        game: GameKind,
        lesson: &str,
        now: Millis,
    ) -> Result<bool, StoreError> {
        let insert = "INSERT INTO finished_lessons (player, game, lesson, finished_at) VALUES ($1, $2, $3, $4) \
                      ON CONFLICT DO NOTHING";
        Ok(self.execute(sql(insert).bind(player).bind(game.name()).bind(lesson).bind(now)).await? > 0)
    }

    pub(crate) async fn count_lessons(&mut self, player: Uuid) -> Result<u32, StoreError> {
        let query = sql("SELECT count(*) AS lessons FROM finished_lessons WHERE player = $1").bind(player);
        Ok(self.fetch(query).await?.remove(0).get::<i64>("lessons")? as u32)
    }
}
