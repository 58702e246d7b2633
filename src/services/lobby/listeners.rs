//! The event streams that are open on this node, and the hints that wake them.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use futures_util::StreamExt;
use parking_lot::RwLock;
use tokio::sync::{Notify, mpsc};
use uuid::Uuid;

use super::{OVERLAP, next_round};
use crate::{
    domain::room::Room,
    rules::{Outcome, Seat},
    services::rooms::{News, Observer, Rooms},
    store::{Store, StoreError},
    support::bus::Bus,
};

/// A stream with this many hints unread is dropped, and may resume.
const MOST_HINTS: usize = 1024;
const TOPIC: &str = "challenges";
const PLAYERS_PER_QUERY: usize = 500;
const TELL_ALL_EVERY: u64 = 5;

/// One game as one of its players needs to know it.
#[derive(Clone, Copy)]
pub(super) struct Glance {
    pub room: Uuid,
    pub seq: u32,
    pub turn: u32,
    pub is_my_turn: bool,
    pub result: Option<Outcome>,
}

impl Glance {
    pub(super) fn at(room: &Room, seat: Seat) -> Glance {
        Glance { room: room.id, seq: room.seq, turn: room.turn, is_my_turn: room.waits_for(seat), result: room.result }
    }
}

/// Each game that a player is playing, and its `seq`.
pub(super) type Heads = Vec<(Uuid, u32)>;

#[derive(Clone)]
pub(super) enum Hint {
    Game(Glance),
    Heads(Heads),
    Challenges,
}

#[derive(Clone)]
pub(crate) struct Listeners(Arc<Shared>);

#[derive(Default)]
struct Shared {
    bus: Bus,
    by_player: RwLock<HashMap<Uuid, Vec<mpsc::Sender<Hint>>>>,
    /// Spares every move the lock while nobody listens.
    has_any: AtomicBool,
    challenge_has_changed: Notify,
}

impl Observer for Listeners {
    fn notice(&self, _: &Rooms, room: &Room, news: News) {
        if self.0.has_any.load(Relaxed) && room.is_match() && !matches!(news, News::Woken) {
            for seat in Seat::BOTH {
                room.players[seat].inspect(|player| self.hint(*player, Hint::Game(Glance::at(room, seat))));
            }
        }
    }
}

impl Listeners {
    pub(crate) fn new(bus: Bus) -> Listeners {
        Listeners(Arc::new(Shared { bus, ..Shared::default() }))
    }

    pub(super) fn add(&self, player: Uuid) -> mpsc::Receiver<Hint> {
        let ((sender, hints), mut by_player) = (mpsc::channel(MOST_HINTS), self.0.by_player.write());
        by_player.entry(player).or_default().push(sender);
        self.0.has_any.store(true, Relaxed);
        hints
    }

    /// Forgets this player's streams that have closed, or have fallen behind.
    pub(super) fn tidy(&self, player: Uuid) {
        let mut by_player = self.0.by_player.write();
        let Some(senders) = by_player.get_mut(&player) else { return };
        senders.retain(|sender| !sender.is_closed() && sender.capacity() > 0);
        if senders.is_empty() {
            by_player.remove(&player);
        }
        self.0.has_any.store(!by_player.is_empty(), Relaxed);
    }

    pub(super) fn has(&self, player: Uuid) -> bool {
        self.0.by_player.read().contains_key(&player)
    }

    fn hint(&self, player: Uuid, hint: Hint) {
        let by_player = self.0.by_player.read();
        let senders = by_player.get(&player).into_iter().flatten();
        if senders.filter(|sender| sender.try_send(hint.clone()).is_err()).count() > 0 {
            drop(by_player);
            self.tidy(player);
        }
    }

    /// Call it after a challenge has changed, so that its players hear before the next tick.
    pub(super) fn tell_of_challenges(&self) {
        self.0.challenge_has_changed.notify_one();
        self.0.bus.publish(TOPIC, &());
    }

    pub(super) async fn keep_up(&self, store: &Store) {
        tokio::join!(self.follow_bus(), self.follow_challenges(store), self.follow_other_nodes(store));
    }

    async fn follow_bus(&self) {
        let mut hints = self.0.bus.subscribe(TOPIC);
        while let Some(()) = hints.next().await {
            self.0.challenge_has_changed.notify_one();
        }
    }

    async fn follow_challenges(&self, store: &Store) {
        let (mut seen, mut checked_at) = (HashSet::new(), store.now());
        loop {
            next_round(&self.0.challenge_has_changed).await;
            let now = store.now();
            if self.0.has_any.load(Relaxed) {
                let Ok(changes) = store.challenge_changes(checked_at - OVERLAP).await else { continue };
                let new = changes.iter().filter(|change| !seen.contains(*change));
                let players: HashSet<Uuid> = new.flat_map(|change| change.players).flatten().collect();
                players.into_iter().for_each(|player| self.hint(player, Hint::Challenges));
                seen = changes.into_iter().collect();
            }
            checked_at = now;
        }
    }

    /// A game that is played through other nodes need not be in this one's memory, so no observer hears of it.
    async fn follow_other_nodes(&self, store: &Store) {
        let mut told = HashMap::new();
        for round in (0..).take_while(|_: &u64| store.is_shared()) {
            // A game that began here and ended elsewhere between two looks has left the heads as they were.
            if round % TELL_ALL_EVERY == 0 {
                told.clear();
            }
            tokio::time::sleep(2 * super::TICK).await;
            let Ok(heads) = self.heads(store).await else { continue };
            for (player, heads) in heads.iter().filter(|(player, heads)| told.get(*player) != Some(*heads)) {
                self.hint(*player, Hint::Heads(heads.clone()));
            }
            told = heads;
        }
    }

    async fn heads(&self, store: &Store) -> Result<HashMap<Uuid, Heads>, StoreError> {
        let (players, mut all) = (Vec::from_iter(self.0.by_player.read().keys().copied()), HashMap::new());
        for players in players.chunks(PLAYERS_PER_QUERY) {
            let mut heads: HashMap<Uuid, Heads> = players.iter().map(|player| (*player, Vec::new())).collect();
            for head in store.game_heads(players).await? {
                for player in head.players {
                    heads.entry(player).and_modify(|heads| heads.push((head.room, head.seq)));
                }
            }
            all.extend(heads);
        }
        Ok(all)
    }
}
