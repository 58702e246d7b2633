//! A match is reviewed when someone first asks, and again when this node knows more than the stored review did.

use std::{
    cmp::Ordering,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::FutureExt;
use uuid::Uuid;

use super::{
    Analyses,
    service::{PendingReview, in_time},
};
use crate::{
    domain::{replay::every_game, room::Room},
    engine::{
        Analyst, catalog,
        review::{FinishedMatch, KNOWLEDGE},
    },
    rules::{Game, Seat, SeatMove},
    store::{KeptReview, ReviewAttempt},
    support::time::{HOUR, MINUTE, Millis},
    wire::{Code, Problem, Review},
};

const NODES_EACH: u64 = 400_000;
const REVIEW_TIME: Duration = Duration::from_secs(6);
const RETRY_TIME: Duration = Duration::from_secs(12);
/// How long after each attempt that ran short of time another may be made. The load should have passed by then.
const RETRY_AFTER: [Millis; 2] = [MINUTE, HOUR];
const MOST_WAIT_MS: u32 = 20_000;

impl Analyses {
    /// It waits `wait_ms` for tables that are being built.
    pub(crate) async fn review(
        self: &Arc<Self>,
        id: Uuid,
        caller: Option<Uuid>,
        wait_ms: Option<u32>,
    ) -> Result<Review, Problem> {
        let wait_ms = wait_ms.unwrap_or(MOST_WAIT_MS);
        if wait_ms > MOST_WAIT_MS {
            return Err(Code::BadRequest.because(format!("wait_ms is at most {MOST_WAIT_MS}")));
        }
        self.admit(caller).await?;
        let start = Game::new(&self.finished_room(id).await?.settings.setup)?;
        let mut kept = self.current_review(id).await?;
        if kept.as_ref().is_none_or(|kept| kept.lacks_tables) {
            self.table_builds.wait_for(&start, Duration::from_millis(wait_ms.into())).await;
            kept = self.current_review(id).await?;
        }
        in_time(self.best_review(id, &start, kept)).await
    }

    /// The stored review, unless an older engine made it.
    async fn current_review(&self, id: Uuid) -> Result<Option<KeptReview>, Problem> {
        Ok(self.store.review(id).await?.filter(|kept| !is_from_older_engine(kept)))
    }

    /// Has the review made again until it knows what this node does. Every attempt is noted, so the loop ends.
    async fn best_review(
        self: &Arc<Self>,
        id: Uuid,
        start: &Game,
        mut current: Option<KeptReview>,
    ) -> Result<Review, Problem> {
        loop {
            if let Some(kept) = current {
                let tables_coming = kept.lacks_tables.then(|| self.table_builds.ask_for(start)).flatten();
                // Tables arrive one by one, and the review is made again only after the last.
                if tables_coming.is_some() {
                    return Ok(Review { tables_coming, improving: true, ..kept.review.into() });
                }
                if !self.has_more_tables(&kept, start) {
                    let improving = self.is_retry_due(&kept, start) && self.retry_if_idle(id);
                    return Ok(Review { improving, ..kept.review.into() });
                }
            }
            let under_way = self.reviews_under_way.lock().entry(id).or_insert_with(|| self.begin_review(id)).clone();
            under_way.await?;
            current = self.current_review(id).await?;
        }
    }

    /// Whether another attempt is under way. Nobody waits for it, so it must not take the place of a first one.
    fn retry_if_idle(self: &Arc<Self>, id: Uuid) -> bool {
        let mut under_way = self.reviews_under_way.lock();
        if under_way.is_empty() {
            under_way.insert(id, self.begin_review(id));
        }
        under_way.contains_key(&id)
    }

    /// It goes on if its caller leaves, and is stored for their return.
    fn begin_review(self: &Arc<Self>, id: Uuid) -> PendingReview {
        let analyses = self.clone();
        let task = tokio::spawn(async move {
            let made = analyses.make_review(id).await;
            analyses.reviews_under_way.lock().remove(&id);
            made
        });
        task.map(|ended| ended.unwrap_or_else(|_| Err(Code::Unavailable.because("the review failed")))).boxed().shared()
    }

    async fn make_review(&self, id: Uuid) -> Result<(), Problem> {
        let finished = finished_match(&self.finished_room(id).await?)?;
        let start = &finished.games[0];
        let kept = self.store.review(id).await?;
        let number = match &kept {
            Some(kept) if self.is_retry_due(kept, start) => kept.attempt.number + 1,
            // Another request or another node has just made it.
            Some(kept) if !is_from_older_engine(kept) && !self.has_more_tables(kept, start) => return Ok(()),
            _ => 1,
        };
        let time = if number == 1 { REVIEW_TIME } else { RETRY_TIME };
        let earlier = kept.map(|kept| kept.review);
        let review =
            move |analyst: &mut Analyst| analyst.review(&finished, earlier.as_ref(), NODES_EACH, Instant::now() + time);
        let (review, basis) = self.for_reviews.run(Instant::now(), review).await?;
        let pause = RETRY_AFTER.get(number as usize - 1).filter(|_| basis.cut_short > 0);
        let attempt = ReviewAttempt { number, retry_at: pause.map(|pause| self.store.now() + pause) };
        Ok(self.store.keep_review(id, &review, basis, attempt).await?)
    }

    async fn finished_room(&self, id: Uuid) -> Result<Room, Problem> {
        let room = self.store.room(id).await?;
        let room = room.ok_or_else(|| Code::NotFound.because(format!("there is no match {id}")))?;
        if room.result.is_none() {
            return Err(Code::Forbidden.because("a match is reviewed once it is over").with_cause("review_too_early"));
        }
        Ok(room)
    }

    /// How this node's tables compare with those that were tried. None if the engines differ.
    fn compare_tables(&self, kept: &KeptReview, start: &Game) -> Option<Ordering> {
        let bytes = catalog::table_bytes_for(start, &self.tables) as i64;
        (kept.knowledge == i64::from(KNOWLEDGE)).then(|| bytes.cmp(&kept.table_bytes))
    }

    fn has_more_tables(&self, kept: &KeptReview, start: &Game) -> bool {
        self.compare_tables(kept, start).is_some_and(Ordering::is_gt)
    }

    /// Only a node that knows just as much tries again.
    fn is_retry_due(&self, kept: &KeptReview, start: &Game) -> bool {
        kept.attempt.retry_at.is_some_and(|at| at <= self.store.now())
            && self.compare_tables(kept, start).is_some_and(Ordering::is_eq)
    }
}

fn is_from_older_engine(kept: &KeptReview) -> bool {
    kept.knowledge < i64::from(KNOWLEDGE)
}

fn finished_match(room: &Room) -> Result<FinishedMatch, Problem> {
    let moves: Vec<SeatMove> = room.moves().collect();
    Ok(FinishedMatch {
        games: every_game(&room.settings.setup, &moves)?,
        moves,
        given_moves: room.given_moves(),
        loser: room.result.and_then(|result| result.winner).map(Seat::other),
    })
}
