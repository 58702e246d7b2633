//! The pushes that this node is sending. Their limits keep a slow service, or one slow device, from delaying any other.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use parking_lot::Mutex;
use uuid::Uuid;

use crate::{store::QueuedPush, wire::PushKind};

const MOST_FOR_A_SERVICE: usize = 64;
const MOST_FOR_A_SUBSCRIPTION: usize = 4;

/// A push's subscription, subject and kind.
type Key = (Uuid, Uuid, PushKind);

/// By service.
#[derive(Default)]
pub(super) struct InFlight(Mutex<HashMap<String, HashSet<Key>>>);

/// A push is in flight until this is dropped.
pub(super) struct Slot {
    all: Arc<InFlight>,
    service: String,
    key: Key,
}

impl InFlight {
    pub(super) fn full_services(&self) -> Vec<String> {
        let services = self.0.lock();
        services.iter().filter(|(_, keys)| keys.len() >= MOST_FOR_A_SERVICE).map(|(name, _)| name.clone()).collect()
    }

    /// None if it must wait, or is in flight already.
    pub(super) fn admit(self: &Arc<Self>, queued: &QueuedPush) -> Option<Slot> {
        let mut services = self.0.lock();
        let keys = services.entry(queued.service.clone()).or_default();
        let for_subscription = keys.iter().filter(|(subscription, ..)| *subscription == queued.subscription).count();
        let has_room = keys.len() < MOST_FOR_A_SERVICE && for_subscription < MOST_FOR_A_SUBSCRIPTION;
        let key = queued.key();
        (has_room && keys.insert(key)).then(|| Slot { all: self.clone(), service: queued.service.clone(), key })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        if let Some(keys) = self.all.0.lock().get_mut(&self.service) {
            keys.remove(&self.key);
        }
    }
}
