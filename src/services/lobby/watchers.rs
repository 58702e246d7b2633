//! Sends the lobby to those who watch it. A node encodes each change once, and a thread of low priority writes it.

use std::{collections::HashMap, hash::Hash, sync::Arc};

use serde::Serialize;
use serde_json::json;
use tokio::sync::{Notify, watch};
use tokio_tungstenite::tungstenite::Utf8Bytes;
use tokio_util::task::AbortOnDropHandle;

use crate::{
    services::rooms::{FrameSink, wait_until_drained},
    support::crowd_thread::CrowdThread,
    wire::{LobbyChanges, LobbyView, Notice, OpenGame, Pool},
};

pub(super) struct Watchers {
    /// None while nobody watches, since it isn't kept fresh then.
    latest: watch::Sender<Option<Arc<Edition>>>,
    pub has_newcomer: Notify,
    thread: CrowdThread,
}

/// The lobby as it stood once.
struct Edition {
    view: LobbyView,
    whole: Utf8Bytes,
    /// The `lobby` frame of the edition before, and the frame that leads from that to this.
    step: Option<(Utf8Bytes, Utf8Bytes)>,
}

/// The lobby is sent until this is dropped.
pub(crate) struct Watching {
    _task: AbortOnDropHandle<()>,
}

impl Watchers {
    pub(super) fn new() -> Watchers {
        Watchers { latest: watch::Sender::default(), has_newcomer: Notify::new(), thread: CrowdThread::named("lobby") }
    }

    pub(super) fn add(&self, sink: Arc<dyn FrameSink>, wants_changes: bool) -> Watching {
        let editions = self.latest.subscribe();
        if editions.borrow().is_none() {
            self.has_newcomer.notify_one();
        }
        let task = self.thread.runtime().spawn(keep_sending(editions, sink, wants_changes));
        Watching { _task: AbortOnDropHandle::new(task) }
    }

    /// True if nobody watches. The last edition is then dropped, so that no newcomer is sent an old one.
    pub(super) fn forget_if_idle(&self) -> bool {
        let is_idle = self.latest.is_closed();
        if is_idle {
            self.latest.send_replace(None);
        }
        is_idle
    }

    pub(super) fn publish(&self, view: LobbyView) {
        let whole = Notice::Lobby(view.clone()).encode();
        let before = self.latest.borrow().clone();
        if before.as_ref().is_some_and(|before| before.whole == whole) {
            return;
        }
        let step =
            before.map(|before| (before.whole.clone(), Notice::LobbyChanges(changes(&before.view, &view)).encode()));
        self.latest.send_replace(Some(Arc::new(Edition { view, whole, step })));
    }
}

async fn keep_sending(
    mut editions: watch::Receiver<Option<Arc<Edition>>>,
    sink: Arc<dyn FrameSink>,
    wants_changes: bool,
) {
    let mut held: Option<Arc<Edition>> = None;
    editions.mark_changed();
    while editions.changed().await.is_ok() {
        wait_until_drained(&*sink).await;
        let Some(edition) = editions.borrow_and_update().clone() else { continue };
        // One who has missed an edition gets the whole lobby.
        let frame = match (&edition.step, &held) {
            (Some((before, changes)), Some(held)) if wants_changes && *before == held.whole => changes,
            _ => &edition.whole,
        };
        if !sink.deliver(&[frame.as_str()]) {
            return;
        }
        held = Some(edition);
    }
}

fn changes(before: &LobbyView, after: &LobbyView) -> LobbyChanges {
    let (games, closed) = compare(&before.games, &after.games, |game: &OpenGame| game.room.id);
    let (mut pools, emptied) =
        compare(&before.pools, &after.pools, |pool: &Pool| json!([pool.game, pool.clock, pool.rated, pool.fair_start]));
    pools.extend(emptied.into_iter().map(|pool| Pool { waiting: 0, ..pool }));
    LobbyChanges { games, closed: closed.iter().map(|game| game.room.id).collect(), pools }
}

/// The items that are new or changed, and those that are gone.
fn compare<T: Clone + Serialize, Key: Eq + Hash>(before: &[T], after: &[T], key: fn(&T) -> Key) -> (Vec<T>, Vec<T>) {
    let mut left: HashMap<Key, &T> = before.iter().map(|item| (key(item), item)).collect();
    let is_news = |item: &&T| left.remove(&key(item)).is_none_or(|earlier| json!(earlier) != json!(item));
    let changed = after.iter().filter(is_news).cloned().collect();
    (changed, left.into_values().cloned().collect())
}

impl Notice {
    pub(crate) fn encode(&self) -> Utf8Bytes {
        serde_json::to_string(self).expect("a notice is plain data").into()
    }
}
