//! What a node remembers of a scoped token.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use uuid::Uuid;

use crate::{
    store::{ScopedTokenRecord, SecretHash, Store},
    support::time::{MINUTE, Millis},
    wire::Scope,
};

const RECORD_USE_EVERY: Millis = MINUTE;

pub(super) struct Grant {
    pub id: Uuid,
    pub scope: Scope,
    /// The latest use that has gone to the database.
    recorded_use: AtomicI64,
}

impl Grant {
    pub(super) fn of(token: &ScopedTokenRecord) -> Grant {
        Grant { id: token.id, scope: token.scope, recorded_use: token.last_used_at.unwrap_or(0).into() }
    }

    /// No request waits for the write. One that fails is made good by a later use.
    pub(super) fn record_use(&self, store: &Store, token: SecretHash) {
        let now = store.now();
        let recorded = self.recorded_use.load(Relaxed);
        let is_due = now - recorded >= RECORD_USE_EVERY;
        if is_due && self.recorded_use.compare_exchange(recorded, now, Relaxed, Relaxed).is_ok() {
            let store = store.clone();
            tokio::spawn(async move { store.record_token_use(&token, now).await.ok() });
        }
    }
}
