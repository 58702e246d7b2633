//! `Idempotency-Key`: a repeat of a request gets the first one's answer, and creates nothing.

use serde::de::DeserializeOwned;

pub(crate) use crate::store::IdempotencyClaim;
use crate::{
    store::Store,
    wire::{Code, Problem},
};

/// The answer that is stored under the claim, or else what `create` gives.
///
/// `create` checks the limits, which a repeat must not count against, and stores its answer under the claim in the
/// commit that creates the thing. That commit settles a race between two copies of one request.
pub(super) async fn replay_or<T: DeserializeOwned>(
    store: &Store,
    claim: Option<&IdempotencyClaim>,
    create: impl Future<Output = Result<T, Problem>>,
) -> Result<T, Problem> {
    if let Some(earlier) = store.earlier_answer(claim).await? {
        return Ok(earlier);
    }
    match create.await {
        // A racing copy of this request may have taken the last place.
        Err(refusal) if refusal.code == Code::RateLimited => store.earlier_answer(claim).await?.ok_or(refusal),
        created => created,
    }
}
