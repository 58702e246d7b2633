//! Whose a token is, and this node's cache of that.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;
use tokio::sync::Notify;
use uuid::Uuid;

use super::grant::Grant;
use crate::{
    store::{PlayerKind, SecretHash},
    wire::Player,
};

/// When this many tokens are remembered, those not in use are forgotten.
const REMEMBERED_TOKENS: usize = 100_000;

/// A token that was good when it was last checked.
pub(crate) struct Identity {
    pub player: Player,
    pub kind: PlayerKind,
    pub token: SecretHash,
    /// None unless the token is a scoped one.
    pub(super) grant: Option<Grant>,
    /// The player has changed since, so the token must be checked again.
    is_stale: AtomicBool,
    became_stale: Notify,
}

impl Identity {
    fn new(player: Player, kind: PlayerKind, token: SecretHash, grant: Option<Grant>, is_stale: bool) -> Arc<Identity> {
        Arc::new(Identity { player, kind, token, grant, is_stale: is_stale.into(), became_stale: Notify::new() })
    }

    pub(super) fn is_stale(&self) -> bool {
        self.is_stale.load(Relaxed)
    }

    /// Resolves once `Players::confirm` has something to check.
    pub(crate) async fn changed(&self) {
        let became_stale = self.became_stale.notified();
        if !self.is_stale() {
            became_stale.await;
        }
    }
}

/// The tokens that have been checked lately.
#[derive(Default)]
pub(super) struct IdentityCache {
    by_token: Mutex<HashMap<SecretHash, Arc<Identity>>>,
    generation: AtomicU64,
}

impl IdentityCache {
    pub(super) fn get(&self, token: &SecretHash) -> Option<Arc<Identity>> {
        self.by_token.lock().get(token).cloned()
    }

    /// Rises with each call of [`IdentityCache::forget`].
    pub(super) fn generation(&self) -> u64 {
        self.generation.load(Relaxed)
    }

    /// `generation` is the one from before the player was read. If it has risen, what was read may be out of date.
    pub(super) fn remember(
        &self,
        player: Player,
        kind: PlayerKind,
        token: SecretHash,
        grant: Option<Grant>,
        generation: u64,
    ) -> Arc<Identity> {
        let mut identities = self.by_token.lock();
        if self.generation() != generation {
            return Identity::new(player, kind, token, grant, true);
        }
        if identities.len() >= REMEMBERED_TOKENS && identities.len() == identities.capacity() {
            identities.retain(|_, identity| Arc::strong_count(identity) > 1);
        }
        identities.entry(token).or_insert_with(|| Identity::new(player, kind, token, grant, false)).clone()
    }

    /// Drops these players' identities, and marks them stale for whoever still holds one.
    pub(super) fn forget(&self, is_changed: impl Fn(Uuid) -> bool) {
        let mut identities = self.by_token.lock();
        self.generation.fetch_add(1, Relaxed);
        for (_, identity) in identities.extract_if(|_, identity| is_changed(identity.player.id)) {
            identity.is_stale.store(true, Relaxed);
            identity.became_stale.notify_waiters();
        }
    }
}
