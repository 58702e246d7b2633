//! Finished lessons. The lessons themselves are the client's, and the server knows no list of them.

use uuid::Uuid;

use super::Practice;
use crate::{
    services::storage_budget::ROW_BYTES,
    store::MOST_LESSONS,
    wire::{Code, FinishedLessons, NewFinishedLesson, Problem},
};

const LONGEST_NAME: usize = 32;

fn check_name(lesson: &str) -> Result<(), Problem> {
    let is_allowed = |letter: u8| matches!(letter, b'a'..=b'z' | b'0'..=b'9' | b'_');
    if (1..=LONGEST_NAME).contains(&lesson.len()) && lesson.bytes().all(is_allowed) {
        return Ok(());
    }
    Err(Code::BadRequest.because(format!("a lesson's name is 1 to {LONGEST_NAME} of a-z, 0-9 and _, not {lesson:?}")))
}

impl Practice {
    pub(crate) async fn lessons(&self, player: Uuid) -> Result<FinishedLessons, Problem> {
        Ok(FinishedLessons { lessons: self.store.finished_lessons(player).await? })
    }

    /// Doing it again changes nothing.
    pub(crate) async fn finish_lesson(&self, player: Uuid, finished: &NewFinishedLesson) -> Result<(), Problem> {
        check_name(&finished.lesson)?;
        let (_locked, mut tx) = self.begin(player).await?;
        if !tx.add_finished_lesson(player, finished.game, &finished.lesson, self.store.now()).await? {
            return Ok(());
        }
        if tx.count_lessons(player).await? > MOST_LESSONS {
            return Err(Code::BadRequest.because(format!("a player can finish at most {MOST_LESSONS} lessons")));
        }
        self.limits.storage.spend(player, ROW_BYTES)?;
        Ok(tx.commit().await?)
    }
}
