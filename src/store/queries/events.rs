//! Reading rooms back from their events. A log that can't be read is an error, never an empty room.

use std::collections::HashMap;

use tokio::task::spawn_blocking;
use uuid::Uuid;

use super::event_body::event_of;
use crate::{
    domain::room::{Entry, Event, Room, RoomSettings},
    store::db::{BatchedQuery, Key, Row, Store, StoreError, sql},
};

/// Replaying this many events is too much work for a thread that also carries moves.
const LONG_LOG: usize = 500;

pub(super) fn entry(room: Uuid, row: &Row) -> Result<Entry, StoreError> {
    let seq = row.get::<i64>("seq")? as u32;
    let event = event_of(row.get("body")?).map_err(|_| StoreError::Unreadable {
        room,
        // The parser's own message could quote a secret choice.
        cause: format!("event {seq} is damaged, or needs a newer Melonpit"),
    })?;
    Ok(Entry { seq, at: row.get("at")?, event })
}

pub(super) fn replay(room: Uuid, rows: &[Row]) -> Result<Room, StoreError> {
    let log = rows.iter().map(|row| entry(room, row)).collect::<Result<Vec<_>, _>>()?;
    Room::replay(room, log).map_err(|error| StoreError::Unreadable { room, cause: error.to_string() })
}

pub(super) static LOGS: BatchedQuery = BatchedQuery {
    before_keys: "SELECT room, seq, at, body FROM events WHERE room IN ",
    after_keys: " ORDER BY room, seq",
    key_column: "room",
};

impl Store {
    pub(crate) async fn room(&self, id: Uuid) -> Result<Option<Room>, StoreError> {
        self.read_room(id).await.map_err(|error| self.report_if_damage(id, error))
    }

    /// Reads only the first event of each room, and leaves out a room where that can't be read.
    pub(super) async fn room_settings(&self, rooms: &[Uuid]) -> Result<HashMap<Uuid, RoomSettings>, StoreError> {
        let openings = |rooms: &[Uuid]| {
            sql("SELECT room, seq, at, body FROM events WHERE seq = 0 AND room IN ").push_list(rooms.iter().copied())
        };
        let settings_of = |opening: &Row| -> Option<(Uuid, RoomSettings)> {
            let room = opening.get("room").ok()?;
            let Event::Open(settings) = entry(room, opening).ok()?.event else { return None };
            Some((room, *settings))
        };
        Ok(self.fetch_for_rooms(rooms, openings).await?.rows.iter().filter_map(settings_of).collect())
    }

    async fn read_room(&self, id: Uuid) -> Result<Option<Room>, StoreError> {
        let rows = self.batched_reads().fetch(&LOGS, Key::Id(id)).await?;
        match rows.len() {
            0 => Ok(None),
            1..LONG_LOG => replay(id, &rows).map(Some),
            _ => spawn_blocking(move || replay(id, &rows).map(Some)).await.map_err(|_| StoreError::Timeout)?,
        }
    }
}
