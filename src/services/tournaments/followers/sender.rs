//! The task that keeps one socket's view up to date. It runs on the followers' thread, and never uses the database.

use std::{
    collections::HashSet,
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tokio::{
    sync::watch,
    task::yield_now,
    time::{sleep, timeout},
};
use uuid::Uuid;

use super::{feed::Feed, snapshot::Snapshot};
use crate::{
    services::rooms::{FrameSink, wait_until_drained},
    store::Store,
    support::{json_diff::diff, keyed_lock::KeyedLock, net::Address},
    wire::{Code, FollowerFrame, Showing, TournamentView},
};

/// The larger the crowd, the longer each waits between patches, so that a tournament makes 2,000 a second at most.
const PAUSE_PER_FOLLOWER: Duration = Duration::from_micros(500);
/// A follower also pauses for this many times what its last frame took to make.
const PAUSE_PER_WORK: u32 = 4;
/// A socket that takes nothing for this long starts afresh, so that it keeps no old snapshot in memory.
const LONGEST_STALL: Duration = Duration::from_secs(5);

/// A follower's latest `follow`.
#[derive(Clone, Copy)]
pub(crate) struct FollowRequest {
    pub id: u32,
    pub showing: Showing,
    pub player: Option<Uuid>,
    /// Whether the follower's token could take a seat. Only then does an entrant count as connected.
    pub can_play: bool,
}

pub(super) struct Sender {
    pub store: Store,
    pub feed: Arc<Feed>,
    pub sink: Arc<dyn FrameSink>,
    pub address: Address,
    /// Addresses take turns on the thread, so that one with a thousand sockets doesn't hold up the others.
    pub turns: Arc<KeyedLock<Address>>,
    pub requests: watch::Receiver<FollowRequest>,
}

/// What the follower has been sent.
struct SentView {
    snapshot: Arc<Snapshot>,
    showing: Showing,
    personal: Value,
}

impl Sender {
    pub(super) async fn run(mut self) {
        let mut latest = self.feed.latest.subscribe();
        let mut connected = self.feed.connected.subscribe();
        let mut sent = None;
        loop {
            if timeout(LONGEST_STALL, wait_until_drained(&*self.sink)).await.is_err() {
                sent = None;
                continue;
            }
            let turn = self.turns.lock(vec![self.address]).await;
            yield_now().await;
            let began = Instant::now();
            // The request is read first, so the snapshot is no older than the check that was made for it.
            let (is_new, request) = {
                let request = self.requests.borrow_and_update();
                (request.has_changed(), *request)
            };
            let snapshot = latest.borrow_and_update().clone();
            let following = connected.borrow_and_update().clone();
            let is_organiser = snapshot.as_ref().is_some_and(|snapshot| snapshot.is_organiser(request.player));
            let frame = self.next_frame(&mut sent, snapshot, request, &following);
            let is_empty = matches!(&frame, FollowerFrame::Patch { patch, .. } if patch.merge.is_empty() && patch.remove.is_empty());
            if (is_new || !is_empty) && !self.sink.deliver(&[&frame.encode()]) {
                return;
            }
            drop((frame, following, turn));

            let pause =
                PAUSE_PER_FOLLOWER * self.feed.latest.receiver_count() as u32 + PAUSE_PER_WORK * began.elapsed();
            let next_change = async {
                sleep(pause).await;
                tokio::select! {
                    _ = latest.changed() => {}
                    _ = connected.changed(), if is_organiser => {}
                }
            };
            tokio::select! {
                () = next_change => {}
                asked = self.requests.changed() => match asked {
                    Ok(()) => self.requests.mark_changed(),
                    Err(_) => return,
                },
            }
        }
    }

    /// Counts the frame as sent.
    fn next_frame(
        &self,
        sent: &mut Option<SentView>,
        snapshot: Option<Arc<Snapshot>>,
        FollowRequest { id, showing, player, .. }: FollowRequest,
        connected: &HashSet<Uuid>,
    ) -> FollowerFrame {
        let Some(snapshot) = snapshot else {
            *sent = None;
            return FollowerFrame::Error(Code::NotFound.because("the tournament is gone"));
        };
        let countdowns = snapshot.countdowns(self.store.now());
        let personal = snapshot.personal_view(player, connected);
        let personal_json = json!(personal);
        let frame = match sent {
            Some(sent) => {
                let mut patch = snapshot.patch_from(&sent.snapshot, sent.showing, showing);
                let personal_patch = diff(&sent.personal, &personal_json);
                patch.remove.extend(personal_patch.remove);
                patch.merge.extend(personal_patch.merge);
                FollowerFrame::Patch { id, countdowns, patch }
            }
            None => {
                let view = TournamentView { common: snapshot.common_view(showing), personal };
                FollowerFrame::View { id, countdowns, view: Box::new(view) }
            }
        };
        *sent = Some(SentView { snapshot, showing, personal: personal_json });
        frame
    }
}
