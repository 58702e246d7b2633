//! Works out who is connected to each tournament. Nodes tell each other through the database, so it needs no NATS.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use uuid::Uuid;

use super::feed::Feed;
use crate::{
    store::{Store, StoreError},
    support::time::{Millis, SECOND},
    wire::EntrantKind,
};

const RENEW_EVERY: Duration = Duration::from_secs(3);
const EXPIRES_AFTER: Millis = 10 * SECOND;
const TOURNAMENTS_PER_QUERY: usize = 1000;
const AGENTS_PER_QUERY: usize = 1000;

pub(super) struct Presence {
    store: Store,
    node: i64,
    /// Whom the database lists for this node, by tournament.
    stored: HashMap<Uuid, Vec<Uuid>>,
    renewed_at: Instant,
    /// As last read. It stands while the database is down.
    elsewhere: HashMap<Uuid, Vec<Uuid>>,
    /// The entrants that are connected by the Kalah Game Protocol, to any node. It stands in the same way.
    agents: HashSet<Uuid>,
}

fn entered_agents(feed: &Feed) -> Vec<Uuid> {
    let Some(snapshot) = feed.snapshot().filter(|_| feed.is_followed()) else { return Vec::new() };
    let agents = snapshot.standings.iter().filter(|placing| placing.kind == EntrantKind::Agent);
    agents.map(|placing| placing.player.id).collect()
}

fn local_entrants(feed: &Feed) -> Vec<Uuid> {
    let snapshot = feed.snapshot();
    let mut players = feed.pages.players();
    players.retain(|player| snapshot.as_ref().is_some_and(|snapshot| snapshot.places.contains_key(player)));
    players
}

impl Presence {
    pub(super) fn new(store: Store) -> Presence {
        Presence {
            store,
            node: rand::random(),
            stored: HashMap::new(),
            renewed_at: Instant::now(),
            elsewhere: HashMap::new(),
            agents: HashSet::new(),
        }
    }

    pub(super) async fn update(&mut self, feeds: &[Arc<Feed>]) {
        let local = feeds.iter().map(|feed| (feed.id, local_entrants(feed)));
        let local = HashMap::from_iter(local.filter(|(_, players)| !players.is_empty()));
        if self.store.is_shared() {
            // Whatever fails is tried again next time.
            self.tell_other_nodes(&local).await.ok();
            self.hear_other_nodes(feeds).await.ok();
        }
        self.find_agents(feeds).await.ok();
        for feed in feeds {
            let lists = [local.get(&feed.id), self.elsewhere.get(&feed.id)];
            let agents = entered_agents(feed).into_iter().filter(|agent| self.agents.contains(agent));
            let connected = HashSet::from_iter(lists.into_iter().flatten().flatten().copied().chain(agents));
            if **feed.connected.borrow() != connected {
                feed.connected.send_replace(Arc::new(connected));
            }
        }
    }

    async fn find_agents(&mut self, feeds: &[Arc<Feed>]) -> Result<(), StoreError> {
        let entered: HashSet<Uuid> = feeds.iter().flat_map(|feed| entered_agents(feed)).collect();
        let entered = Vec::from_iter(entered);
        let mut connected = HashSet::new();
        for ids in entered.chunks(AGENTS_PER_QUERY) {
            connected.extend(self.store.connected_agents(ids).await?);
        }
        self.agents = connected;
        Ok(())
    }

    async fn tell_other_nodes(&mut self, local: &HashMap<Uuid, Vec<Uuid>>) -> Result<(), StoreError> {
        let is_renewal = self.renewed_at.elapsed() >= RENEW_EVERY;
        let changed = local.iter().filter(|&(id, players)| is_renewal || self.stored.get(id) != Some(players));
        let emptied = self.stored.keys().filter(|id| !local.contains_key(id)).map(|&id| (id, Vec::new()));
        let rows = Vec::from_iter(changed.map(|(&id, players)| (id, players.clone())).chain(emptied));
        if !rows.is_empty() {
            self.store.set_connected_entrants(self.node, rows, self.store.now() + EXPIRES_AFTER).await?;
            self.stored.clone_from(local);
        }
        if is_renewal {
            self.renewed_at = Instant::now();
        }
        Ok(())
    }

    async fn hear_other_nodes(&mut self, feeds: &[Arc<Feed>]) -> Result<(), StoreError> {
        let ids = Vec::from_iter(feeds.iter().map(|feed| feed.id));
        let mut elsewhere = HashMap::new();
        for ids in ids.chunks(TOURNAMENTS_PER_QUERY) {
            elsewhere.extend(self.store.entrants_connected_elsewhere(self.node, ids.to_vec()).await?);
        }
        self.elsewhere = elsewhere;
        Ok(())
    }
}
