//! The rooms of one player's inbox, as an event stream last told them. A move in a game that is known needs no read.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::{
    challenges::MOST_LISTED,
    registry::{GameProgress, Heads},
};
use crate::{
    domain::room::Room,
    rules::Seat,
    services::rooms::Rooms,
    store::{Seating, Store, StoreError},
    wire::{InboxRoom, Notice, RoomSummary, Status},
};

/// The logs that are read and replayed together.
const ROOMS_AT_ONCE: usize = 50;

pub(super) struct Inbox {
    store: Store,
    rooms: Rooms,
    player: Uuid,
    told: HashMap<Uuid, Listed>,
}

struct Listed {
    summary: RoomSummary,
    tournament: Option<Uuid>,
    progress: GameProgress,
    unread: u32,
}

impl Listed {
    fn needs_listing(&self) -> bool {
        self.progress.status != Status::Finished || self.unread > 0 || self.progress.offers().next().is_some()
    }

    fn reads_like(&self, other: &Listed) -> bool {
        self.progress == other.progress && self.unread == other.unread && self.summary.players == other.summary.players
    }

    fn notice(&self, store: &Store) -> Notice {
        let GameProgress { seat, turn, status, waits_for, deadline, .. } = self.progress;
        let to_move = Seat::BOTH.into_iter().filter(|seat| waits_for[*seat]).collect();
        let room = InboxRoom {
            summary: RoomSummary { status, to_move, ..self.summary.clone() },
            tournament: self.tournament,
            seat,
            turn,
            time_left_ms: deadline.map(|deadline| (deadline - store.now()).max(0) as u64),
            offers: self.progress.offers().collect(),
            unread: self.unread,
        };
        Notice::InboxRoom { room: Box::new(room) }
    }
}

/// The opponent's share of the unread lines, which are counted by room and author.
fn unread_of(lines: &HashMap<(Uuid, Uuid), u32>, progress: &GameProgress) -> u32 {
    let opponent = progress.players[progress.seat.other()];
    opponent.and_then(|opponent| lines.get(&(progress.room, opponent))).copied().unwrap_or(0)
}

impl Inbox {
    pub(super) fn new(store: Store, rooms: Rooms, player: Uuid) -> Inbox {
        Inbox { store, rooms, player, told: HashMap::new() }
    }

    /// Reads every room that is listed or should be.
    pub(super) async fn read_all(&mut self) -> Result<Vec<Notice>, StoreError> {
        let mut ids = self.store.marked_rooms(self.player, MOST_LISTED).await?;
        ids.extend(self.store.room_heads(&[self.player]).await?.iter().map(|head| head.room));
        ids.extend(self.told.keys());
        self.read(ids).await
    }

    pub(super) async fn follow(&mut self, progress: GameProgress) -> Result<Vec<Notice>, StoreError> {
        match self.told.get_mut(&progress.room) {
            Some(told) if told.progress == progress => Ok(Vec::new()),
            Some(told) if told.progress.seq < progress.seq && told.progress.players == progress.players => {
                told.progress = progress;
                Ok(match told.needs_listing() {
                    true => vec![told.notice(&self.store)],
                    false => Vec::from_iter(self.remove(progress.room)),
                })
            }
            None if progress.status == Status::Finished && progress.offers().next().is_none() => Ok(Vec::new()),
            // It is new, a seat has a new player, this is late, or the database has gone back.
            _ => self.read(vec![progress.room]).await,
        }
    }

    /// Until a game is over, only its unread chat can have changed its mark.
    pub(super) async fn follow_mark(&mut self, room: Uuid) -> Result<Vec<Notice>, StoreError> {
        let Some(told) = self.told.get_mut(&room).filter(|told| told.progress.status == Status::Playing) else {
            return self.read(vec![room]).await;
        };
        let unread = unread_of(&self.store.unread_lines(self.player, &[room]).await?, &told.progress);
        let has_changed = std::mem::replace(&mut told.unread, unread) != unread;
        Ok(Vec::from_iter(has_changed.then(|| told.notice(&self.store))))
    }

    pub(super) fn is_unfinished(&self, room: Uuid) -> bool {
        self.told.get(&room).is_some_and(|told| told.progress.status != Status::Finished)
    }

    /// Reads the rooms that are new, have finished, or have moved on or back and are not `skipped`.
    pub(super) async fn compare(&mut self, heads: Heads, skipped: Option<Uuid>) -> Result<Vec<Notice>, StoreError> {
        let heads: HashMap<Uuid, u32> = heads.into_iter().map(|head| (head.room, head.seq)).collect();
        let is_current = |told: &Listed, seq| told.progress.seq == seq || Some(told.progress.room) == skipped;
        let moved = heads.iter().filter(|(id, seq)| self.told.get(id).is_none_or(|told| !is_current(told, **seq)));
        let finished =
            self.told.iter().filter(|(id, told)| told.progress.status != Status::Finished && !heads.contains_key(id));
        let changed = moved.map(|(id, _)| *id).chain(finished.map(|(id, _)| *id)).collect();
        self.read(changed).await
    }

    pub(super) async fn refresh_players(&mut self, changed: &HashSet<Uuid>) -> Result<Vec<Notice>, StoreError> {
        // A mute that is lifted may bring a room back.
        if changed.contains(&self.player) {
            return self.read_all().await;
        }
        let is_affected = |told: &&Listed| told.progress.players.iter().flatten().any(|id| changed.contains(id));
        self.read(self.told.values().filter(is_affected).map(|told| told.progress.room).collect()).await
    }

    pub(super) async fn read(&mut self, mut ids: Vec<Uuid>) -> Result<Vec<Notice>, StoreError> {
        ids.sort_unstable();
        ids.dedup();
        let mut notices = Vec::new();
        for ids in ids.chunks(ROOMS_AT_ONCE) {
            let mut found = self.listed(ids).await?;
            for id in ids {
                let Some(listed) = found.remove(id).filter(Listed::needs_listing) else {
                    notices.extend(self.remove(*id));
                    continue;
                };
                if self.told.get(id).is_none_or(|told| !told.reads_like(&listed)) {
                    notices.push(listed.notice(&self.store));
                    self.told.insert(*id, listed);
                }
            }
        }
        Ok(notices)
    }

    /// One room that can't be read must not hide the others.
    async fn listed(&self, ids: &[Uuid]) -> Result<HashMap<Uuid, Listed>, StoreError> {
        let rooms: Vec<Room> = self.store.rooms(ids).await?.into_iter().flatten().collect();
        let seated: Vec<Uuid> = rooms.iter().flat_map(|room| room.players).flatten().collect();
        let players = self.store.players(seated).await?;
        let unread = self.store.unread_lines(self.player, ids).await?;
        let calendar = self.store.calendar();
        let listed = |room: &Room| {
            let progress = GameProgress::at(&self.rooms, room, room.seat_of(self.player)?);
            let listed = Listed {
                summary: room.listing().summary(room.players.map(|id| players.get(&id?).cloned()), &calendar),
                tournament: room.settings.tournament,
                progress,
                unread: unread_of(&unread, &progress),
            };
            Some((room.id, listed))
        };
        let mut found: HashMap<Uuid, Listed> = rooms.iter().filter_map(listed).collect();
        // A block, a ban or a deletion voids an offer of a rematch. The log says so only once the room is opened.
        for Listed { progress, .. } in found.values_mut() {
            let offers_rematch = progress.status == Status::Finished && progress.offers().next().is_some();
            if offers_rematch && self.store.is_barred(Seating::of(progress.players)).await? {
                progress.drop_offers();
            }
        }
        Ok(found)
    }

    fn remove(&mut self, room: Uuid) -> Option<Notice> {
        self.told.remove(&room).map(|_| Notice::InboxRoomGone { room })
    }
}
