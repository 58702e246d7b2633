//! Web Push: players' subscriptions, and the sending of what the rooms and the lobby have queued for them.
//!
//! A push is a row that commits with its cause, so it survives a crash. Every node runs the [`queue`], and the one that
//! claims a row [`compose`]s its message and has the [`sender`] post it.

mod compose;
mod in_flight;
mod queue;
mod sender;
mod vapid;

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use tokio::time::sleep;
use tokio_util::task::TaskTracker;
use uuid::Uuid;
use web_push_native::p256::PublicKey;

use self::{in_flight::InFlight, sender::Sender, vapid::Vapid};
use crate::{
    config::Site,
    domain::push::{Language, PushServices, reminder},
    services::{limits::Limits, players::Identity, rooms::Rooms, storage_budget::ROW_BYTES},
    store::{PushSubscription, RoomList, Store, StoreError},
    support::{
        background::BackgroundTasks,
        metrics::Metrics,
        time::{Millis, SECOND},
    },
    wire::{Code, NewPushSubscription, Problem},
};

/// One more ends the one that was renewed longest ago.
const MOST_SUBSCRIPTIONS: u32 = 20;
/// A new subscription gets the reminders of this many games. The others' begin with their next move.
const MOST_REMINDED_GAMES: u32 = 200;
/// More would delay the start. Until they have been read, every move looks for its players' subscriptions.
const READ_AT_START: u32 = 1000;
const AUTH_SECRET_BYTES: usize = 16;
const POLL_EVERY: Duration = Duration::from_millis(250);
/// Longer than a subscription can take from its timestamp to its commit.
const POLL_OVERLAP: Millis = 15 * SECOND;

pub(crate) struct Push {
    store: Store,
    /// For the polls, which must be on time however busy the other connections are.
    poll_store: Store,
    rooms: Rooms,
    limits: Arc<Limits>,
    metrics: Metrics,
    sender: Sender,
    in_flight: Arc<InFlight>,
    /// None if the start has left the subscriptions to be read afterwards.
    subscribed_read_at: Option<Millis>,
}

/// Takes base64 of either alphabet, padded or not.
fn decoded(text: &str) -> Option<Vec<u8>> {
    URL_SAFE_NO_PAD.decode(text.trim_end_matches('=').replace('+', "-").replace('/', "_")).ok()
}

impl Push {
    pub(crate) async fn start(
        store: Store,
        rooms: Rooms,
        limits: Arc<Limits>,
        metrics: Metrics,
        site: &Site,
    ) -> anyhow::Result<Push> {
        let started_at = store.now();
        let has_all =
            store.read_subscribed(0, Some(READ_AT_START)).await.context("can't read the push subscriptions")?;
        let vapid = Vapid::load(&store, site.public_url()).await.context("can't read the key for pushes")?;
        Ok(Push {
            poll_store: store.for_play(),
            store,
            rooms,
            limits,
            metrics,
            sender: Sender::new(vapid, PushServices(site.push_origins.clone())),
            in_flight: Arc::default(),
            subscribed_read_at: has_all.then_some(started_at),
        })
    }

    /// Each request to a push service runs in `requests`, which a stopping server waits for.
    pub(crate) fn spawn_tasks(self: &Arc<Self>, requests: TaskTracker, tasks: &mut BackgroundTasks) {
        tasks.spawn("push queue", self.clone().keep_sending(requests));
        tasks.spawn("push subscriptions", self.clone().keep_reading_subscribed());
    }

    async fn keep_reading_subscribed(self: Arc<Self>) {
        let mut read_at = self.subscribed_read_at;
        // A lone server makes every later subscription itself.
        while read_at.is_none() || self.store.is_shared() {
            sleep(POLL_EVERY).await;
            let now = self.store.now();
            if self.poll_store.read_subscribed(read_at.map_or(0, |at| at - POLL_OVERLAP), None).await.is_ok() {
                read_at = Some(now);
            }
        }
        std::future::pending::<()>().await;
    }

    /// What a browser subscribes with.
    pub(crate) fn public_key(&self) -> &str {
        &self.sender.vapid.public_key
    }

    /// Sending the same endpoint again renews its subscription, and ties it to the caller's token.
    pub(crate) async fn subscribe(
        &self,
        caller: &Identity,
        new: &NewPushSubscription,
        accepted_languages: Option<&str>,
    ) -> Result<(), Problem> {
        let player = caller.player.id;
        let subscription = self.checked(player, new, accepted_languages)?;
        self.limits.storage.admit(player)?;
        let mut tx = self.store.begin().await?;
        let added = tx.save_push_subscription(&subscription, &caller.token, self.store.now()).await?;
        if self.limits.is_on {
            tx.keep_newest_push_subscriptions(player, MOST_SUBSCRIPTIONS).await?;
        }
        tx.commit().await?;
        self.store.announce_subscription(player).await;
        if let Some(id) = added {
            self.limits.storage.charge(player, 2 * (ROW_BYTES + subscription.endpoint.len() as u64));
            self.queue_reminders(id, player).await?;
        }
        Ok(())
    }

    fn checked(
        &self,
        player: Uuid,
        NewPushSubscription { endpoint, keys, language }: &NewPushSubscription,
        accepted_languages: Option<&str>,
    ) -> Result<PushSubscription, Problem> {
        let (endpoint, service) = self.sender.services.check(endpoint)?;
        let public_key = decoded(&keys.p256dh).filter(|key| PublicKey::from_sec1_bytes(key).is_ok());
        let auth_secret = decoded(&keys.auth).filter(|secret| secret.len() == AUTH_SECRET_BYTES);
        let refusal = |cause: &str| Code::BadRequest.because(format!("{cause}, in base64url"));
        Ok(PushSubscription {
            player,
            endpoint: endpoint.into(),
            service: service.to_owned(),
            public_key: public_key.ok_or_else(|| refusal("keys.p256dh: it must be a P-256 public key"))?,
            auth_secret: auth_secret.ok_or_else(|| refusal("keys.auth: it must be 16 bytes"))?,
            language: language
                .as_deref()
                .into_iter()
                .chain(accepted_languages)
                .find_map(Language::best_of)
                .unwrap_or_default(),
        })
    }

    /// For the turns that began before the subscription did.
    async fn queue_reminders(&self, subscription: Uuid, player: Uuid) -> Result<(), StoreError> {
        let ids = self.store.unfinished_rooms(RoomList::Of(player), None, MOST_REMINDED_GAMES).await?;
        for room in self.store.rooms(&ids).await?.into_iter().flatten() {
            if let Some(push) = self.rooms.at_this_moment(|moment| reminder(&room, room.seat_of(player)?, moment)) {
                self.store.add_push(subscription, push).await?;
            }
        }
        Ok(())
    }

    pub(crate) async fn unsubscribe(&self, caller: &Identity) -> Result<(), Problem> {
        Ok(self.store.unsubscribe_device(caller.player.id, &caller.token).await?)
    }
}
