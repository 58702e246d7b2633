//! Reading rooms back from their events. A log that can't be read is an error, never an empty room.

use uuid::Uuid;

use crate::{
    domain::room::{Entry, Room},
    store::db::{BatchedQuery, Key, Row, Store, StoreError},
};

pub(super) fn entry(room: Uuid, row: &Row) -> Result<Entry, StoreError> {
    let seq = row.get::<i64>("seq")? as u32;
    let event = serde_json::from_str(row.get("body")?).map_err(|_| StoreError::Unreadable {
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
        let rows = self.batched_reads().fetch(&LOGS, Key::Id(id)).await;
        let room = rows.and_then(|rows| (!rows.is_empty()).then(|| replay(id, &rows)).transpose());
        room.map_err(|error| self.report_if_damage(id, error))
    }
}
