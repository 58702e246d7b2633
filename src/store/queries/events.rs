//! Reading rooms back from their events. A log that can't be read is an error, never an empty room.

use uuid::Uuid;

use crate::{
    domain::room::{Entry, Room},
    store::db::{BatchedQuery, Key, Row, Store, StoreError, sql, with_timeout},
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

fn room_and_entry(row: &Row) -> Result<(Uuid, Entry), StoreError> {
    let room = row.get("room")?;
    Ok((room, entry(room, row)?))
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

    pub(crate) async fn events_after(&self, room: Uuid, seq: u32) -> Result<Vec<Entry>, StoreError> {
        let query = sql("SELECT room, seq, at, body FROM events WHERE room = $1 AND seq > $2 ORDER BY seq");
        self.fetch(query.bind(room).bind(seq)).await?.iter().map(|row| entry(room, row)).collect()
    }

    /// The events with these rooms and sequence numbers, leaving out those that can't be read. Postgres only.
    pub(crate) async fn events_at(&self, places: &[(Uuid, u32)]) -> Result<Vec<(Uuid, Entry)>, StoreError> {
        let Some(postgres) = self.postgres() else { return Ok(Vec::new()) };
        if places.is_empty() {
            return Ok(Vec::new());
        }
        let (ids, seqs): (Vec<Uuid>, Vec<i64>) = places.iter().map(|(id, seq)| (*id, i64::from(*seq))).unzip();
        // The limit keeps the planner from a join that would read the whole table.
        let query = "SELECT event.* FROM unnest($1, $2) AS place (id, seq), \
                     LATERAL (SELECT room, seq, at, body FROM events WHERE room = place.id AND seq = place.seq LIMIT 1) AS event";
        let mut events = Vec::new();
        for row in with_timeout(sqlx::query(query).bind(ids).bind(seqs).fetch_all(postgres)).await? {
            match room_and_entry(&Row::Postgres(row)) {
                Ok(event) => events.push(event),
                Err(error) => tracing::warn!(%error, "another node's event can't be shown"),
            }
        }
        Ok(events)
    }
}
