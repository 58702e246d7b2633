//! Which players have a page open that follows a tournament through this node.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use uuid::Uuid;

/// Time to get from one page to the next, as everyone does when a round begins.
const LINGER: Duration = Duration::from_secs(4);

#[derive(Clone, Default)]
pub(super) struct OpenPages(Arc<Mutex<HashMap<Uuid, PagesOfPlayer>>>);

#[derive(Default)]
struct PagesOfPlayer {
    open: usize,
    last_closed_at: Option<Instant>,
}

/// Counts as open until it is dropped.
pub(super) struct OpenPage {
    pages: OpenPages,
    player: Uuid,
}

impl OpenPages {
    pub(super) fn open(&self, player: Uuid) -> OpenPage {
        self.0.lock().entry(player).or_default().open += 1;
        OpenPage { pages: self.clone(), player }
    }

    /// In the order of their ids.
    pub(super) fn players(&self) -> Vec<Uuid> {
        let mut all = self.0.lock();
        all.retain(|_, pages| pages.open > 0 || pages.last_closed_at.is_some_and(|at| at.elapsed() < LINGER));
        let mut players = Vec::from_iter(all.keys().copied());
        players.sort_unstable();
        players
    }
}

impl Drop for OpenPage {
    fn drop(&mut self) {
        if let Some(pages) = self.pages.0.lock().get_mut(&self.player) {
            pages.open -= 1;
            pages.last_closed_at = Some(Instant::now());
        }
    }
}
