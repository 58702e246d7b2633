//! The puzzles and lessons that count towards a pupil's progress.

use uuid::Uuid;

use super::{
    lessons::LESSONS,
    progress::ProgressQuery,
    puzzles::{ATTEMPTS, attempt},
};
use crate::{
    rules::GameKind,
    store::db::{Row, Sql, Store, StoreError, sql},
    wire::{PracticeTotals, PupilPractice, PupilPuzzle},
};

const PUZZLES_LISTED: u32 = 50;

/// Narrows a query, whose `$1` is the pupil, to the rows whose `time` is in the period. What a former pupil has done
/// with their account is their own business, and so is what it has taken over from a guest.
fn for_teacher(query: Sql, time: &'static str, ProgressQuery { game, since, before }: ProgressQuery) -> Sql {
    let query = query.push(" AND NOT is_merged AND NOT EXISTS (SELECT 1 FROM class_pupils l WHERE l.player = $1");
    let query = query.push(" AND l.left_at < ").push(time).push(")");
    let query = query.push(" AND ").push(time).push_bind(" >= ", since.unwrap_or(0));
    query.push(" AND ").push(time).push_bind(" < ", before.0).push_some(" AND game = ", game.map(GameKind::name))
}

impl Store {
    pub(crate) async fn practice_totals(
        &self,
        pupil: Uuid,
        period: ProgressQuery,
    ) -> Result<PracticeTotals, StoreError> {
        let lessons = sql("SELECT count(*) AS lessons FROM finished_lessons WHERE player = $1").bind(pupil);
        let lessons_finished = self.fetch(for_teacher(lessons, "finished_at", period)).await?[0].get("lessons")?;
        let query = "SELECT count(*) AS tried, count(CASE WHEN first_try THEN 1 END) AS first_tries \
                     FROM puzzle_attempts WHERE player = $1";
        let counts = self.fetch(for_teacher(sql(query).bind(pupil), "tried_at", period)).await?.remove(0);
        Ok(PracticeTotals {
            puzzles_tried: counts.get("tried")?,
            puzzles_solved: counts.get("first_tries")?,
            lessons_finished,
        })
    }

    /// It shows first tries alone, since a later one may have come after the pupil left.
    pub(crate) async fn pupil_practice(&self, pupil: Uuid, period: ProgressQuery) -> Result<PupilPractice, StoreError> {
        let lessons = self.fetch_lessons(for_teacher(sql(LESSONS).bind(pupil), "finished_at", period)).await?;
        let query = for_teacher(sql(ATTEMPTS).bind(pupil), "tried_at", period);
        let rows = self.fetch(query.push_bind(" ORDER BY tried_at DESC LIMIT ", PUZZLES_LISTED)).await?;
        let first_try = |row: &Row| -> Result<PupilPuzzle, StoreError> {
            let tried = attempt(row)?;
            Ok(PupilPuzzle {
                game: tried.puzzle.game,
                id: tried.puzzle.id(),
                difficulty: tried.puzzle.difficulty,
                first_try: tried.first_try,
                tried_at: self.calendar().timestamp(tried.tried_at),
            })
        };
        Ok(PupilPractice { puzzles: rows.iter().map(first_try).collect::<Result<_, _>>()?, lessons })
    }
}
