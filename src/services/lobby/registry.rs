//! The event streams that are open on this node, and the updates that are sent to them.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use futures_util::StreamExt;
use parking_lot::{Mutex, RwLock};
use tokio::sync::{Notify, mpsc};
use uuid::Uuid;

use super::polling::{OVERLAP, POLL_EVERY, next_poll};
use crate::{
    domain::room::Room,
    rules::{Outcome, Seat},
    services::rooms::{Observer, RoomChange, Rooms},
    store::{RoomHead, Store, StoreError},
    support::{background::BackgroundTasks, bus::Bus, time::Millis},
    wire::{OfferKind, Status},
};

/// A stream with this many updates unread is dropped, and may resume.
const MOST_UNREAD: usize = 1024;
const TOPIC: &str = "challenges";
const PLAYERS_PER_QUERY: usize = 500;
const REMOTE_POLL_EVERY: Duration = Duration::from_secs(1);
const RESEND_ALL_EVERY: u64 = 5;

const OFFER_KINDS: [OfferKind; 3] = [OfferKind::Draw, OfferKind::Takeback, OfferKind::Rematch];

/// One room as one of its players needs to know it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct GameProgress {
    pub room: Uuid,
    pub seq: u32,
    pub turn: u32,
    pub players: [Option<Uuid>; 2],
    pub seat: Seat,
    pub status: Status,
    /// False for an invitation that nobody has taken.
    pub is_match: bool,
    pub waits_for: [bool; 2],
    /// When the game ends unless this player moves.
    pub deadline: Option<Millis>,
    /// For each of [`OFFER_KINDS`], whether the opponent's offer stands.
    is_offered: [bool; 3],
    pub result: Option<Outcome>,
}

impl GameProgress {
    pub(super) fn at(rooms: &Rooms, room: &Room, seat: Seat) -> GameProgress {
        GameProgress {
            room: room.id,
            seq: room.seq,
            turn: room.turn,
            players: room.players,
            seat,
            status: room.status(),
            is_match: room.is_match(),
            waits_for: Seat::each(|seat| room.waits_for(seat)),
            deadline: rooms.at_this_moment(|moment| room.move_deadline(seat, moment)),
            is_offered: OFFER_KINDS.map(|kind| room.offerer(kind) == Some(seat.other())),
            result: room.result,
        }
    }

    pub(super) fn is_my_turn(&self) -> bool {
        self.waits_for[self.seat]
    }

    pub(super) fn drop_offers(&mut self) {
        self.is_offered = Default::default();
    }

    /// The opponent's offers that wait for an answer.
    pub(super) fn offers(&self) -> impl Iterator<Item = OfferKind> {
        OFFER_KINDS.into_iter().zip(self.is_offered).filter_map(|(kind, stands)| stands.then_some(kind))
    }
}

/// All of a player's unfinished rooms.
pub(super) type Heads = Vec<RoomHead>;

#[derive(Clone)]
pub(super) enum Update {
    Game(GameProgress),
    Heads(Heads),
    Challenges,
    /// This room's unread chat, or its offer of a rematch, has changed.
    Mark(Uuid),
    /// These players' names, standing or blocks have changed.
    Players(Arc<HashSet<Uuid>>),
}

#[derive(Clone)]
pub(super) struct StreamRegistry(Arc<Shared>);

struct OpenStream {
    sender: mpsc::Sender<Update>,
    /// Whether its token could take a seat.
    can_play: bool,
    skipped: SkippedRoom,
}

/// The room whose moves a stream has asked not to hear of.
pub(super) type SkippedRoom = Arc<Mutex<Option<Uuid>>>;

impl OpenStream {
    fn wants(&self, update: &Update) -> bool {
        match update {
            Update::Game(GameProgress { room, status: Status::Playing, .. }) => *self.skipped.lock() != Some(*room),
            _ => true,
        }
    }
}

#[derive(Default)]
struct Shared {
    bus: Bus,
    by_player: RwLock<HashMap<Uuid, Vec<OpenStream>>>,
    /// Spares every move the lock while nobody listens.
    has_any: AtomicBool,
    challenge_has_changed: Notify,
}

impl Observer for StreamRegistry {
    fn on_change(&self, rooms: &Rooms, room: &Room, change: RoomChange) {
        if self.0.has_any.load(Relaxed) && !matches!(change, RoomChange::Woken) {
            for seat in Seat::BOTH {
                if let Some(player) = room.players[seat].filter(|player| self.has(*player)) {
                    self.send(player, Update::Game(GameProgress::at(rooms, room, seat)));
                }
            }
        }
    }
}

impl StreamRegistry {
    pub(super) fn new(bus: Bus) -> StreamRegistry {
        StreamRegistry(Arc::new(Shared { bus, ..Shared::default() }))
    }

    pub(super) fn add(&self, player: Uuid, can_play: bool, skipped: SkippedRoom) -> mpsc::Receiver<Update> {
        let (sender, updates) = mpsc::channel(MOST_UNREAD);
        let mut by_player = self.0.by_player.write();
        by_player.entry(player).or_default().push(OpenStream { sender, can_play, skipped });
        self.0.has_any.store(true, Relaxed);
        updates
    }

    /// Forgets this player's streams that have closed, or have fallen behind.
    pub(super) fn remove_dead_streams(&self, player: Uuid) {
        let mut by_player = self.0.by_player.write();
        let Some(senders) = by_player.get_mut(&player) else { return };
        senders.retain(|OpenStream { sender, .. }| !sender.is_closed() && sender.capacity() > 0);
        if senders.is_empty() {
            by_player.remove(&player);
        }
        self.0.has_any.store(!by_player.is_empty(), Relaxed);
    }

    pub(super) fn has(&self, player: Uuid) -> bool {
        self.0.by_player.read().contains_key(&player)
    }

    pub(super) fn has_one_that_can_play(&self, player: Uuid) -> bool {
        self.0.by_player.read().get(&player).is_some_and(|streams| streams.iter().any(|stream| stream.can_play))
    }

    fn send(&self, player: Uuid, update: Update) {
        let by_player = self.0.by_player.read();
        let streams = by_player.get(&player).into_iter().flatten().filter(|stream| stream.wants(&update));
        if streams.filter(|stream| stream.sender.try_send(update.clone()).is_err()).count() > 0 {
            drop(by_player);
            self.remove_dead_streams(player);
        }
    }

    /// Any stream may show any player, so each one checks for itself.
    pub(super) fn notify_players_changed(&self, changed: HashSet<Uuid>) {
        let update = Update::Players(Arc::new(changed));
        let listeners = Vec::from_iter(self.0.by_player.read().keys().copied());
        listeners.into_iter().for_each(|player| self.send(player, update.clone()));
    }

    /// Call it after a challenge has changed, so that its players hear before the next poll.
    pub(super) fn notify_challenge_changed(&self) {
        self.0.challenge_has_changed.notify_one();
        self.0.bus.publish(TOPIC, &());
    }

    pub(super) fn spawn_tasks(&self, store: &Store, rooms: &Rooms, tasks: &mut BackgroundTasks) {
        tasks.spawn("challenge hints", self.clone().keep_following_hints());
        tasks.spawn("challenge changes", self.clone().keep_following_challenges(store.clone()));
        tasks.spawn("inbox marks", self.clone().keep_following_marks(store.clone()));
        if store.is_shared() {
            tasks.spawn("remote games", self.clone().keep_following_remote_games(store.clone(), rooms.clone()));
        }
    }

    async fn keep_following_hints(self) {
        let mut hints = self.0.bus.subscribe(TOPIC);
        while let Some(()) = hints.next().await {
            self.0.challenge_has_changed.notify_one();
        }
    }

    async fn keep_following_challenges(self, store: Store) {
        let mut seen = HashSet::new();
        let mut checked_at = store.now();
        loop {
            next_poll(&self.0.challenge_has_changed).await;
            let now = store.now();
            if self.0.has_any.load(Relaxed) {
                let Ok(changes) = store.challenge_changes(checked_at - OVERLAP).await else { continue };
                let new = changes.iter().filter(|change| !seen.contains(*change));
                let players: HashSet<Uuid> = new.flat_map(|change| change.players).flatten().collect();
                players.into_iter().for_each(|player| self.send(player, Update::Challenges));
                seen = changes.into_iter().collect();
            }
            checked_at = now;
        }
    }

    async fn keep_following_marks(self, store: Store) {
        let mut seen = HashSet::new();
        let mut checked_at = store.now();
        loop {
            tokio::time::sleep(POLL_EVERY).await;
            let now = store.now();
            if self.0.has_any.load(Relaxed) {
                let Ok(changes) = store.mark_changes(checked_at - OVERLAP).await else { continue };
                for change in changes.iter().filter(|change| !seen.contains(*change)) {
                    self.send(change.player, Update::Mark(change.room));
                }
                seen = changes.into_iter().collect();
            }
            checked_at = now;
        }
    }

    /// A game that is played through other nodes need not be in this one's memory, so no observer hears of it.
    ///
    /// The queries are spread over each poll, and each one's answer is passed on at once. Thousands of streams that woke
    /// together would hold up moves, and a head that a move has overtaken makes its stream read the room.
    /// A node that is alone makes one query in the time of a whole poll.
    async fn keep_following_remote_games(self, store: Store, rooms: Rooms) {
        let mut told = HashMap::new();
        let mut pause = REMOTE_POLL_EVERY;
        for poll in 0_u64.. {
            // A game that began here and ended elsewhere between two polls has left the heads as they were.
            if poll % RESEND_ALL_EVERY == 0 {
                told.clear();
            }
            tokio::time::sleep(pause).await;
            let mut listeners = Vec::from_iter(self.0.by_player.read().keys().copied());
            // Each player keeps their place from poll to poll.
            listeners.sort_unstable();
            pause = REMOTE_POLL_EVERY / listeners.len().div_ceil(PLAYERS_PER_QUERY).max(1) as u32;
            for (query, players) in listeners.chunks(PLAYERS_PER_QUERY).enumerate() {
                if query > 0 {
                    tokio::time::sleep(if rooms.is_alone() { REMOTE_POLL_EVERY } else { pause }).await;
                }
                let Ok(all_heads) = heads_of(&store, players).await else { continue };
                for (player, heads) in all_heads {
                    if told.get(&player) != Some(&heads) {
                        self.send(player, Update::Heads(heads.clone()));
                        told.insert(player, heads);
                    }
                }
            }
        }
    }
}

async fn heads_of(store: &Store, players: &[Uuid]) -> Result<HashMap<Uuid, Heads>, StoreError> {
    let mut heads: HashMap<Uuid, Heads> = players.iter().map(|player| (*player, Vec::new())).collect();
    for head in store.room_heads(players).await? {
        for player in head.players.into_iter().flatten() {
            heads.entry(player).and_modify(|heads| heads.push(head));
        }
    }
    Ok(heads)
}
