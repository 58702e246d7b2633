//! The one way in which a rename, a deletion, a ban or a block reaches what is already open: rooms, streams and pages.
//!
//! A change is a row that commits with it, and every node polls for those. So it makes no difference which node or
//! command made it, or whether there is a bus. A follower is told only what to read again, and may be told twice.
//! Nothing is refused by this feed, which is always a little late: `store/queries/seating.rs` does that.

use std::{
    collections::HashSet,
    mem::{replace, take},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};
use uuid::Uuid;

use crate::{
    store::{Change, Store},
    support::{
        background::BackgroundTasks,
        time::{DAY, Millis, SECOND},
    },
    wire::Problem,
};

const POLL_EVERY: Duration = Duration::from_millis(500);
/// Lets changes that come together share a poll.
const SHORTEST_PAUSE: Duration = Duration::from_millis(20);
/// Longer than a change can take from its timestamp to its commit.
const OVERLAP: Millis = 15 * SECOND;
/// The host's commands also work while no server runs.
const FIRST_LOOK_BACK: Millis = DAY;

/// What has changed since a follower was last told. The fields are those of [`Change`].
#[derive(Default)]
pub(crate) struct Changed {
    pub tokens: HashSet<Uuid>,
    pub players: HashSet<Uuid>,
    pub blockers: HashSet<Uuid>,
    pub chats: HashSet<Uuid>,
    pub settings: bool,
}

impl Changed {
    fn add(&mut self, change: Change) {
        match change {
            Change::Tokens(player) => self.tokens.insert(player),
            Change::Player(player) => self.players.insert(player),
            Change::Blocks(player) => self.blockers.insert(player),
            Change::Chat(room) => self.chats.insert(room),
            Change::Settings => replace(&mut self.settings, true),
        };
    }
}

/// A feature that keeps or shows something about players.
pub(crate) trait Follower: Send + Sync + 'static {
    /// After an error it is told the same again.
    fn on_player_changes(&self, changed: &Changed) -> impl Future<Output = Result<(), Problem>> + Send;
}

/// What one follower has yet to be told. A slow one delays no other.
#[derive(Default)]
struct Backlog {
    changes: Mutex<HashSet<Change>>,
    has_news: Notify,
}

impl Backlog {
    fn extend(&self, changes: impl IntoIterator<Item = Change>) {
        self.changes.lock().extend(changes);
        self.has_news.notify_one();
    }

    async fn keep_telling(self: Arc<Self>, follower: Arc<impl Follower>) {
        loop {
            self.has_news.notified().await;
            let changes = take(&mut *self.changes.lock());
            let mut changed = Changed::default();
            changes.iter().for_each(|change| changed.add(*change));
            if follower.on_player_changes(&changed).await.is_err() {
                sleep(POLL_EVERY).await;
                self.extend(changes);
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct PlayerChanges {
    backlogs: Mutex<Vec<Arc<Backlog>>>,
    has_own_change: Notify,
}

impl PlayerChanges {
    pub(crate) fn subscribe(&self, name: &'static str, follower: Arc<impl Follower>, tasks: &mut BackgroundTasks) {
        let backlog = Arc::<Backlog>::default();
        self.backlogs.lock().push(backlog.clone());
        tasks.spawn(name, backlog.keep_telling(follower));
    }

    /// Call it after a commit, so that this node's followers need not wait for the next poll.
    pub(crate) fn poll_now(&self) {
        self.has_own_change.notify_one();
    }

    /// Start it after the followers have subscribed.
    pub(crate) async fn keep_polling(self: Arc<Self>, store: Store) {
        let mut since = store.now() - FIRST_LOOK_BACK;
        let mut seen = HashSet::new();
        loop {
            let now = store.now();
            if let Ok(recent) = store.player_changes_since(since).await {
                let new = Vec::from_iter(recent.iter().filter(|stored| !seen.contains(*stored)));
                if !new.is_empty() {
                    for backlog in self.backlogs.lock().iter() {
                        backlog.extend(new.iter().map(|stored| stored.change));
                    }
                }
                seen = HashSet::from_iter(recent);
                since = now - OVERLAP;
            }
            sleep(SHORTEST_PAUSE).await;
            timeout(POLL_EVERY, self.has_own_change.notified()).await.ok();
        }
    }
}
