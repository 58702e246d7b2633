//! Reading rooms back from their events. A log that can't be read is an error, never an empty room.

use std::collections::HashMap;

use uuid::Uuid;

use crate::{
    domain::room::{Entry, Room},
    store::{
        Pools, Store, StoreError,
        db::sql::{Row, sql},
        in_time,
    },
};

fn entry(room: Uuid, row: &Row) -> Result<Entry, StoreError> {
    let seq = row.get::<i64>(1)? as u32;
    let event = serde_json::from_str(row.get(3)?).map_err(|_| StoreError::Unreadable {
        room,
        // The parser's own message could quote a secret choice.
        cause: format!("event {seq} is damaged, or needs a newer Melonpit"),
    })?;
    Ok(Entry { seq, at: row.get(2)?, event })
}

fn replay(room: Uuid, rows: &[Row]) -> Result<Room, StoreError> {
    let log = rows.iter().map(|row| entry(room, row)).collect::<Result<Vec<_>, _>>()?;
    Room::replay(room, log).map_err(|error| StoreError::Unreadable { room, cause: error.to_string() })
}

/// Before and after a list of rooms.
pub(in crate::store) const LOGS: [&str; 2] =
    ["SELECT room, seq, at, body FROM events WHERE room IN ", " ORDER BY room, seq"];

impl Store {
    pub(crate) async fn room(&self, id: Uuid) -> Result<Option<Room>, StoreError> {
        let rows = self.0.logs.rows(self, id).await?;
        (!rows.is_empty()).then(|| replay(id, &rows)).transpose()
    }

    /// In the order asked for, each with its own verdict.
    pub(crate) async fn rooms(&self, ids: &[Uuid]) -> Result<Vec<Result<Room, StoreError>>, StoreError> {
        let mut logs = HashMap::<Uuid, Vec<Row>>::new();
        for row in self.fetch(sql(LOGS[0]).push_list(ids.iter().copied()).push(LOGS[1])).await? {
            logs.entry(row.get(0)?).or_default().push(row);
        }
        Ok(ids.iter().map(|id| replay(*id, &logs.remove(id).unwrap_or_default())).collect())
    }

    pub(crate) async fn events_after(&self, room: Uuid, seq: u32) -> Result<Vec<Entry>, StoreError> {
        let query = sql("SELECT room, seq, at, body FROM events WHERE room = $1 AND seq > $2 ORDER BY seq");
        self.fetch(query.bind(room).bind(seq)).await?.iter().map(|row| entry(room, row)).collect()
    }

    /// The events that stand in any of these places, leaving out those that can't be read. Postgres only.
    pub(crate) async fn events_at(&self, places: &[(Uuid, u32)]) -> Result<Vec<(Uuid, Entry)>, StoreError> {
        let (Pools::Postgres { general, .. }, [_, ..]) = (&self.0.pools, places) else { return Ok(Vec::new()) };
        let (ids, seqs): (Vec<Uuid>, Vec<i64>) = places.iter().map(|(id, seq)| (*id, i64::from(*seq))).unzip();
        // The limit keeps the planner from a join that would read the whole table.
        let query = "SELECT event.* FROM unnest($1, $2) AS place (id, seq), \
                     LATERAL (SELECT room, seq, at, body FROM events WHERE room = place.id AND seq = place.seq LIMIT 1) AS event";
        let rows = in_time(sqlx::query(query).bind(ids).bind(seqs).fetch_all(general)).await?;
        let read = |row: Row| {
            let read = row.get(0).and_then(|room| Ok((room, entry(room, &row)?)));
            read.inspect_err(|error| tracing::warn!(%error, "another node's event can't be shown")).ok()
        };
        Ok(rows.into_iter().map(Row::Postgres).filter_map(read).collect())
    }

    /// The next ids of all the rooms that there have ever been, oldest first.
    pub(crate) async fn all_room_ids(&self, after: Uuid, limit: u32) -> Result<Vec<Uuid>, StoreError> {
        let query = sql("SELECT DISTINCT room FROM events WHERE room > $1 ORDER BY room LIMIT $2");
        self.fetch(query.bind(after).bind(limit)).await?.iter().map(|row| row.get(0)).collect()
    }
}
