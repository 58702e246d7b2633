//! A match is reviewed once, when someone first asks.

use std::{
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
    domain::replay::every_game,
    engine::{self, Analyst},
    rules::{Seat, SeatMove},
    wire::{Code, Problem, Review},
};

const REVIEW_TIME: Duration = Duration::from_secs(6);

impl Analyses {
    pub(crate) async fn review(self: &Arc<Self>, id: Uuid, caller: Option<Uuid>) -> Result<Review, Problem> {
        self.admit(caller).await?;
        let under_way = self.reviews_under_way.lock().entry(id).or_insert_with(|| self.begin_review(id)).clone();
        in_time(under_way).await
    }

    /// It goes on if its caller leaves, and is stored for their return.
    fn begin_review(self: &Arc<Self>, id: Uuid) -> PendingReview {
        let analyses = self.clone();
        let task = tokio::spawn(async move {
            let review = analyses.stored_or_new_review(id).await.map(Review::from);
            analyses.reviews_under_way.lock().remove(&id);
            review
        });
        task.map(|ended| ended.unwrap_or_else(|_| Err(Code::Unavailable.because("the review failed")))).boxed().shared()
    }

    async fn stored_or_new_review(&self, id: Uuid) -> Result<engine::Review, Problem> {
        if let Some(review) = self.store.review(id).await? {
            return Ok(review);
        }
        let room = self.store.room(id).await?;
        let room = room.ok_or_else(|| Code::NotFound.because(format!("there is no match {id}")))?;
        let result = room.result.ok_or_else(|| {
            Code::Forbidden.because("a match is reviewed once it is over").with_cause("review_too_early")
        })?;
        let moves: Vec<SeatMove> = room.moves().collect();
        let games = every_game(&room.settings.setup, &moves)?;
        let loser = result.winner.map(Seat::other);
        let review = move |analyst: &mut Analyst| analyst.review(&games, &moves, loser, Instant::now() + REVIEW_TIME);
        let review = self.for_reviews.run(Instant::now(), review).await?;
        self.store.add_review(id, &review).await?;
        // Another node may have stored its own first.
        Ok(self.store.review(id).await?.unwrap_or(review))
    }
}
