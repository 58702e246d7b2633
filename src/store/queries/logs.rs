//! Rooms' logs as they are stored, read in statements of bounded size, and replayed apart from the reading.

use std::collections::HashMap;

use serde_json::Value;
use uuid::Uuid;

use super::events::{LOGS, entry, replay};
use crate::{
    domain::room::{BadLog, Room},
    store::db::{Row, Sql, Store, StoreError, sql},
};

/// The most events that one statement reads.
const EVENTS_AT_ONCE: u32 = 2048;

pub(crate) struct Log {
    pub room: Uuid,
    /// An error if they lie on a damaged page.
    rows: Result<Vec<Row>, StoreError>,
}

/// How much of a log replays.
pub(crate) struct SoundPart {
    /// The room after the last sound event. None if even the first is not sound.
    pub room: Option<Room>,
    /// Whether the event after those could be one that a newer Melonpit wrote.
    pub may_need_upgrade: bool,
}

/// A new kind of event would be written as its name, or as an object whose only key is its name.
fn is_shaped_like_an_event(row: &Row) -> bool {
    match row.get("body").ok().and_then(|body| serde_json::from_str(body).ok()) {
        Some(Value::Object(fields)) => fields.len() == 1,
        Some(Value::String(_)) => true,
        _ => false,
    }
}

impl Log {
    pub(crate) fn is_empty(&self) -> bool {
        self.rows.as_ref().is_ok_and(Vec::is_empty)
    }

    pub(crate) fn is_on_damaged_page(&self) -> bool {
        self.rows.is_err()
    }

    pub(crate) fn sound_part(&self) -> SoundPart {
        let rows = self.rows.as_deref().unwrap_or_default();
        let entries = Vec::from_iter(rows.iter().map_while(|row| entry(self.room, row).ok()));
        let mut room = match Room::replay(self.room, entries.first().cloned()) {
            Ok(room) => room,
            Err(BadLog::NewerRules(_) | BadLog::Setup(_)) => return SoundPart { room: None, may_need_upgrade: true },
            Err(_) => return SoundPart { room: None, may_need_upgrade: entries.is_empty() && is_unknown(rows, 0) },
        };
        let sound = 1 + entries[1..].iter().take_while(|entry| room.apply(entry).is_ok()).count();
        let may_need_upgrade = sound == entries.len() && is_unknown(rows, sound);
        // An event that fails may have changed the room by half.
        SoundPart { room: Room::replay(self.room, entries.into_iter().take(sound)).ok(), may_need_upgrade }
    }
}

/// Whether the row that failed to parse is in its place, and looks like an event.
fn is_unknown(rows: &[Row], seq: usize) -> bool {
    rows.get(seq).is_some_and(|row| row.get::<i64>("seq").ok() == Some(seq as i64) && is_shaped_like_an_event(row))
}

fn last_seqs(rooms: &[Uuid]) -> Sql {
    let select = sql("SELECT column1 AS room, (SELECT max(seq) FROM events WHERE room = column1) AS last_seq FROM ");
    let add_room = |query: Sql, (index, room): (usize, &Uuid)| {
        query.push_bind(if index == 0 { "(VALUES (" } else { "), (" }, *room)
    };
    rooms.iter().enumerate().fold(select, add_room).push(")) AS wanted")
}

impl Store {
    /// In the order asked for, with an error for each that can't be read.
    pub(crate) async fn rooms(&self, ids: &[Uuid]) -> Result<Vec<Result<Room, StoreError>>, StoreError> {
        Ok(self.logs(ids).await?.into_iter().map(|log| self.replay(log)).collect())
    }

    /// It reads nothing. A log that doesn't replay is reported.
    pub(crate) fn replay(&self, Log { room, rows }: Log) -> Result<Room, StoreError> {
        match rows?.as_slice() {
            [] => Err(self.report_unreadable(room, "it is in an index, but has no log")),
            rows => replay(room, rows).map_err(|error| self.report_if_damage(room, error)),
        }
    }

    pub(crate) async fn log(&self, room: Uuid) -> Result<Log, StoreError> {
        match self.rows_of_log(room).await {
            Err(error) if error.is_damage() => Ok(Log { room, rows: Err(self.report_unreadable(room, error)) }),
            rows => Ok(Log { room, rows: Ok(rows?) }),
        }
    }

    async fn rows_of_log(&self, room: Uuid) -> Result<Vec<Row>, StoreError> {
        let mut rows = Vec::<Row>::new();
        loop {
            let after = rows.last().map(|row| row.get::<i64>("seq")).transpose()?;
            let query = sql("SELECT seq, at, body FROM events WHERE room = $1").bind(room);
            let query = query.push_some(" AND seq > ", after).push_bind(" ORDER BY seq LIMIT ", EVENTS_AT_ONCE);
            let page = self.fetch(query).await?;
            let is_last = page.len() < EVENTS_AT_ONCE as usize;
            rows.extend(page);
            if is_last {
                return Ok(rows);
            }
        }
    }

    /// The logs of the first of these rooms: as many as one statement may read, and at least one.
    pub(crate) async fn first_logs(&self, rooms: &[Uuid]) -> Result<Vec<Log>, StoreError> {
        let Some(&first) = rooms.first() else { return Ok(Vec::new()) };
        match self.count_that_fit(rooms).await {
            Ok(count @ 2..) => self.logs(&rooms[..count]).await,
            Err(error) if !error.is_damage() => Err(error),
            _ => Ok(vec![self.log(first).await?]),
        }
    }

    async fn count_that_fit(&self, rooms: &[Uuid]) -> Result<usize, StoreError> {
        let mut last_seq = HashMap::<Uuid, i64>::new();
        for row in self.fetch(last_seqs(rooms)).await? {
            last_seq.insert(row.get("room")?, row.get::<Option<i64>>("last_seq")?.unwrap_or(0));
        }
        let mut events = 0;
        let fitting = rooms.iter().take_while(|room| {
            events += last_seq[*room].clamp(0, EVENTS_AT_ONCE.into()) + 1;
            events <= EVENTS_AT_ONCE.into()
        });
        Ok(fitting.count())
    }

    async fn logs(&self, rooms: &[Uuid]) -> Result<Vec<Log>, StoreError> {
        let mut found = self.fetch_for_rooms(rooms, |rooms| LOGS.for_keys(rooms.iter().copied())).await?;
        let mut by_room = HashMap::<Uuid, Vec<Row>>::new();
        for row in found.rows {
            by_room.entry(row.get("room")?).or_default().push(row);
        }
        let log = |&room: &Uuid| {
            let rows =
                found.unreadable.remove(&room).map_or_else(|| Ok(by_room.remove(&room).unwrap_or_default()), Err);
            Log { room, rows }
        };
        Ok(rooms.iter().map(log).collect())
    }
}
