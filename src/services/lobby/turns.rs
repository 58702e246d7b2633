//! The starts, turns and ends of one player's games, as an event stream last told them.

use std::collections::HashMap;

use uuid::Uuid;

use super::registry::{GameProgress, Heads};
use crate::{
    domain::room::Room,
    services::rooms::Rooms,
    store::{RoomHead, Store, StoreError},
    wire::Notice,
};

pub(super) struct Turns {
    store: Store,
    rooms: Rooms,
    player: Uuid,
    told: HashMap<Uuid, GameProgress>,
}

impl Turns {
    pub(super) fn new(store: Store, rooms: Rooms, player: Uuid) -> Turns {
        Turns { store, rooms, player, told: HashMap::new() }
    }

    pub(super) async fn follow(&mut self, progress: GameProgress) -> Result<Vec<Notice>, StoreError> {
        match progress {
            GameProgress { is_match: false, .. } => Ok(Vec::new()),
            // It is late, or the database has gone back. Only a read can tell.
            GameProgress { room, seq, .. } if self.has_told_past(room, seq) => self.read(&[room]).await,
            GameProgress { room, .. } if self.told.contains_key(&room) => Ok(Vec::from_iter(self.report(progress))),
            GameProgress { room, result: None, .. } => self.read(&[room]).await,
            GameProgress { .. } => Ok(Vec::new()),
        }
    }

    /// Reads the games that are new, have moved on or back, or are no longer being played.
    pub(super) async fn compare(&mut self, heads: Heads) -> Result<Vec<Notice>, StoreError> {
        let playing = heads.into_iter().filter(RoomHead::is_playing);
        let heads: HashMap<Uuid, u32> = playing.map(|head| (head.room, head.seq)).collect();
        let moved = heads.iter().filter(|(id, seq)| self.told.get(id).is_none_or(|told| told.seq != **seq));
        let gone = self.told.keys().filter(|id| !heads.contains_key(id));
        let mut changed: Vec<Uuid> = moved.map(|(id, _)| id).chain(gone).copied().collect();
        changed.sort_unstable();
        if changed.is_empty() { Ok(Vec::new()) } else { self.read(&changed).await }
    }

    fn has_told_past(&self, room: Uuid, seq: u32) -> bool {
        self.told.get(&room).is_some_and(|told| told.seq > seq)
    }

    async fn read(&mut self, ids: &[Uuid]) -> Result<Vec<Notice>, StoreError> {
        // One room that can't be read must not hide the others.
        let rooms: Vec<Room> = self.store.rooms(ids).await?.into_iter().flatten().collect();
        let mut notices = Vec::new();
        for room in rooms {
            let Some(seat) = room.seat_of(self.player) else { continue };
            if self.has_told_past(room.id, room.seq) {
                self.told.remove(&room.id);
            }
            if !self.told.contains_key(&room.id) && room.result.is_none() {
                let players = self.store.players_in_seats(room.players).await?;
                let summary = room.listing().summary(players, &self.store.calendar());
                notices.push(Notice::GameStarted { room: summary.id, seat, summary: Box::new(summary) });
            }
            notices.extend(self.report(GameProgress::at(&self.rooms, &room, seat)));
        }
        Ok(notices)
    }

    fn report(&mut self, progress: GameProgress) -> Option<Notice> {
        let GameProgress { room, turn, .. } = progress;
        let told = self.told.get(&room).copied();
        if told.is_some_and(|told| told.seq >= progress.seq) {
            return None;
        }
        if let Some(result) = progress.result {
            self.told.remove(&room);
            return Some(Notice::GameEnded { room, result });
        }
        self.told.insert(room, progress);
        let is_new_turn = progress.is_my_turn() && told.is_none_or(|told| !told.is_my_turn() || told.turn != turn);
        is_new_turn.then_some(Notice::YourTurn { room, turn })
    }
}
