//! Serves everyone who reads or follows a tournament from one [`Snapshot`] of each version.

mod feed;
mod pages;
mod presence;
mod sender;
mod snapshot;
mod view;

use std::{
    cmp::Reverse,
    collections::HashMap,
    net::Ipv4Addr,
    sync::{Arc, atomic::Ordering::SeqCst},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
pub(crate) use sender::FollowRequest;
use tokio::{
    sync::{Notify, watch},
    time::{sleep, timeout},
};
use tokio_util::{bytes::Bytes, task::AbortOnDropHandle};
use uuid::Uuid;

use self::{feed::Feed, pages::OpenPage, presence::Presence, sender::Sender, snapshot::Snapshot};
use crate::{
    services::rooms::FrameSink,
    store::Store,
    support::{
        background::BackgroundTasks,
        crowd_thread::CrowdThread,
        heavy_reads::{HeavyReads, Reader},
        keyed_lock::KeyedLock,
        net::Address,
    },
    wire::Problem,
};

/// Under the idle timeout of proxies.
const LONGEST_POLL: Duration = Duration::from_secs(15);
const POLL_EVERY: Duration = Duration::from_millis(500);
const STAMPS_PER_QUERY: usize = 100;
/// Lets changes that come together share a snapshot.
const PAUSE_BETWEEN_BUILDS: Duration = Duration::from_millis(25);
/// A snapshot that nobody follows is kept for the next reader, unless there are more of them.
const KEPT_IDLE_FOR: Duration = Duration::from_secs(10);
const MOST_KEPT_IDLE: usize = 64;

pub(super) struct Followers {
    store: Store,
    views: Arc<HeavyReads>,
    feeds: Mutex<HashMap<Uuid, Arc<Feed>>>,
    has_due_feed: Notify,
    thread: CrowdThread,
    turns: Arc<KeyedLock<Address>>,
}

/// A socket that follows a tournament, from its first accepted `follow` until this is dropped.
pub(crate) struct FollowerSocket {
    address: Address,
    sink: Arc<dyn FrameSink>,
    sending: Option<(watch::Sender<FollowRequest>, AbortOnDropHandle<()>)>,
    page: Option<OpenPage>,
}

impl FollowerSocket {
    pub(crate) fn new(address: Address, sink: Arc<dyn FrameSink>) -> FollowerSocket {
        FollowerSocket { address, sink, sending: None, page: None }
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.sending.is_some()
    }
}

impl Followers {
    pub(super) fn new(store: Store, views: Arc<HeavyReads>) -> Arc<Followers> {
        Arc::new(Followers {
            store,
            views,
            feeds: Mutex::default(),
            has_due_feed: Notify::new(),
            thread: CrowdThread::named("followers"),
            turns: Arc::default(),
        })
    }

    pub(super) fn spawn_tasks(self: &Arc<Self>, tasks: &mut BackgroundTasks) {
        tasks.spawn("tournament versions", self.clone().keep_polling());
        tasks.spawn("tournament snapshots", self.clone().keep_building());
        tasks.spawn("connected entrants", self.clone().keep_updating_presence());
    }

    /// For a change made on this node. Without this, it would be found at the next poll.
    pub(super) fn note_change(&self, id: Uuid) {
        if let Some(feed) = self.feeds.lock().get(&id) {
            self.mark_due(feed);
        }
    }

    /// With all that was committed before this call. None if there is no such tournament.
    pub(super) async fn latest(&self, id: Uuid, reader: Reader) -> Result<Option<Arc<Snapshot>>, Problem> {
        self.catch_up(self.feed(id), reader).await
    }

    /// The same, but it waits a while for the version to differ from `known`.
    pub(super) async fn after(&self, id: Uuid, known: u32, reader: Reader) -> Result<Option<Arc<Snapshot>>, Problem> {
        let feed = self.feed(id);
        let mut latest = feed.latest.subscribe();
        self.catch_up(feed.clone(), reader).await?;
        let is_news = |latest: &Option<Arc<Snapshot>>| latest.as_ref().is_none_or(|latest| latest.version != known);
        timeout(LONGEST_POLL, latest.wait_for(is_news)).await.ok();
        Ok(feed.snapshot())
    }

    /// The pieces of the whole `Tournament` as JSON. Taking turns also spreads out the answers to many long polls.
    pub(super) async fn whole(
        &self,
        snapshot: Arc<Snapshot>,
        gzip: bool,
        reader: Reader,
    ) -> Result<Vec<Bytes>, Problem> {
        let store = self.store.clone();
        let views = self.views.clone();
        let write = async move {
            let source = snapshot.clone();
            let tail = snapshot.whole.get_or_try_init(|| views.compute(move || source.tail())).await?;
            let head = snapshot.head(store.now());
            Ok(if gzip { tail.gzip_after(&head) } else { tail.plain_after(head) })
        };
        self.views.in_turn(reader, write).await
    }

    /// Has the follower sent what it asks for. False if there is no such tournament.
    pub(super) async fn follow(
        &self,
        id: Uuid,
        follower: &mut FollowerSocket,
        request: FollowRequest,
    ) -> Result<bool, Problem> {
        view::check_size(request.showing)?;
        let feed = self.feed(id);
        if self.catch_up(feed.clone(), Reader::new(follower.address, request.player)).await?.is_none() {
            return Ok(false);
        }
        follower.page = request.player.filter(|_| request.can_play).map(|player| feed.pages.open(player));
        if let Some((requests, _)) = &follower.sending {
            requests.send_replace(request);
            return Ok(true);
        }
        let requests = watch::Sender::new(request);
        let sender = Sender {
            store: self.store.clone(),
            feed,
            sink: follower.sink.clone(),
            address: follower.address,
            turns: self.turns.clone(),
            requests: requests.subscribe(),
        };
        follower.sending = Some((requests, AbortOnDropHandle::new(self.thread.runtime().spawn(sender.run()))));
        Ok(true)
    }

    fn feed(&self, id: Uuid) -> Arc<Feed> {
        let feed = self.feeds.lock().entry(id).or_insert_with(|| Arc::new(Feed::new(id))).clone();
        *feed.used_at.lock() = Instant::now();
        feed
    }

    fn feeds_where(&self, is_wanted: impl Fn(&Feed) -> bool) -> Vec<Arc<Feed>> {
        self.feeds.lock().values().filter(|feed| is_wanted(feed)).cloned().collect()
    }

    fn mark_due(&self, feed: &Feed) {
        feed.is_due.store(true, SeqCst);
        self.has_due_feed.notify_one();
    }

    async fn catch_up(&self, feed: Arc<Feed>, reader: Reader) -> Result<Option<Arc<Snapshot>>, Problem> {
        let since = Instant::now();
        let store = self.store.clone();
        let views = self.views.clone();
        let read = async move { feed.catch_up(since, &store, &views).await.map(|()| feed.snapshot()) };
        self.views.in_turn(reader, read).await
    }

    async fn keep_building(self: Arc<Self>) {
        let this_server = Reader::new(Address::of(Ipv4Addr::UNSPECIFIED.into()), None);
        loop {
            self.has_due_feed.notified().await;
            for feed in self.feeds_where(|feed| feed.is_due.swap(false, SeqCst) && feed.is_followed()) {
                // After a failure, the next poll finds it due again.
                self.catch_up(feed, this_server).await.ok();
            }
            sleep(PAUSE_BETWEEN_BUILDS).await;
        }
    }

    /// Finds the changes made elsewhere: by other nodes, by pupils signing in, and by a restored backup.
    async fn keep_polling(self: Arc<Self>) {
        loop {
            sleep(POLL_EVERY).await;
            self.evict_idle();
            for feeds in self.feeds_where(Feed::is_followed).chunks(STAMPS_PER_QUERY) {
                let ids = feeds.iter().map(|feed| feed.id).collect();
                let Ok(stamps) = self.store.tournament_stamps(ids).await else { continue };
                for feed in feeds {
                    if stamps.get(&feed.id) != feed.snapshot().as_ref().map(|snapshot| &snapshot.stamp) {
                        self.mark_due(feed);
                    }
                }
            }
        }
    }

    fn evict_idle(&self) {
        let mut feeds = self.feeds.lock();
        let mut idle = Vec::new();
        for feed in feeds.values() {
            let mut used_at = feed.used_at.lock();
            if feed.is_followed() {
                *used_at = Instant::now();
            } else if Arc::strong_count(feed) == 1 {
                let is_worth_keeping = feed.snapshot().is_some() && used_at.elapsed() < KEPT_IDLE_FOR;
                idle.push((is_worth_keeping, *used_at, feed.id));
            }
        }
        idle.sort_unstable_by_key(|&feed| Reverse(feed));
        let kept = idle.iter().take(MOST_KEPT_IDLE).take_while(|(is_worth_keeping, ..)| *is_worth_keeping).count();
        for (.., id) in &idle[kept..] {
            feeds.remove(id);
        }
    }

    async fn keep_updating_presence(self: Arc<Self>) {
        let mut presence = Presence::new(self.store.clone());
        loop {
            sleep(POLL_EVERY).await;
            presence.update(&self.feeds_where(|_| true)).await;
        }
    }
}
