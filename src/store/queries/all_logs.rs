//! A walk over every room's log, oldest first. It goes past damaged pages, and the indexes say which rooms lay on them.

use std::collections::HashSet;

use uuid::Uuid;

use super::{damage::unless_damaged, logs::Log};
use crate::{
    store::db::{Sql, Store, StoreError, sql},
    support::time::Millis,
};

const ROOMS_AT_ONCE: u32 = 64;
const INDEX_ROWS_AT_ONCE: u32 = 4096;
const INDEXES: [&str; 2] =
    ["SELECT CAST(0 AS BIGINT) AS at, id FROM rooms", "SELECT finished_at AS at, id FROM matches"];

pub(crate) struct AllLogs {
    store: Store,
    /// The last room that was listed. None once all are.
    after: Option<Uuid>,
    listed: Vec<Uuid>,
    /// The rooms that were listed from an index.
    found_in_index: HashSet<Uuid>,
    pub has_met_damaged_page: bool,
}

impl AllLogs {
    pub(crate) fn new(store: &Store) -> AllLogs {
        AllLogs {
            store: store.clone(),
            after: Some(Uuid::nil()),
            listed: Vec::new(),
            found_in_index: HashSet::new(),
            has_met_damaged_page: false,
        }
    }

    /// The last to come are the empty logs of rooms that only an index knows.
    pub(crate) async fn next_logs(&mut self) -> Result<Option<Vec<Log>>, StoreError> {
        if self.listed.is_empty() {
            self.listed = self.next_rooms().await?;
        }
        let logs = self.store.first_logs(&self.listed[..self.listed.len().min(ROOMS_AT_ONCE as usize)]).await?;
        self.listed.drain(..logs.len());
        self.has_met_damaged_page |= logs.iter().any(Log::is_on_damaged_page);
        Ok((!logs.is_empty()).then_some(logs))
    }

    /// Empty at the end.
    pub(super) async fn next_rooms(&mut self) -> Result<Vec<Uuid>, StoreError> {
        let Some(after) = self.after else { return Ok(Vec::new()) };
        let rooms = self.rooms_after(after).await?;
        self.after = rooms.last().copied().filter(|last| *last > after);
        if self.after.is_some() {
            return Ok(rooms);
        }
        let without_log = self.store.indexed_without_log().await?;
        Ok(without_log.into_iter().filter(|room| self.found_in_index.insert(*room)).collect())
    }

    async fn rooms_after(&mut self, after: Uuid) -> Result<Vec<Uuid>, StoreError> {
        for limit in [ROOMS_AT_ONCE, 1] {
            match self.store.fetch_ids(logged_rooms(after, limit)).await {
                Err(error) if error.is_damage() => {}
                rooms => return rooms,
            }
        }
        self.has_met_damaged_page = true;
        let rooms = self.store.rooms_in_damage(after).await?;
        self.found_in_index.extend(&rooms);
        Ok(rooms)
    }
}

fn logged_rooms(after: Uuid, limit: u32) -> Sql {
    sql("SELECT DISTINCT room AS id FROM events WHERE room > $1 ORDER BY room LIMIT $2").bind(after).bind(limit)
}

/// Bisects for the key at which a damaged stretch ends. `damaged` is within it. None if it goes on to `last`.
pub(super) async fn first_readable(
    mut damaged: u128,
    last: u128,
    is_readable: impl AsyncFn(u128) -> Result<bool, StoreError>,
) -> Result<Option<u128>, StoreError> {
    if !is_readable(last).await? {
        return Ok(None);
    }
    let mut readable = last;
    while damaged + 1 < readable {
        let middle = damaged.midpoint(readable);
        if is_readable(middle).await? {
            readable = middle;
        } else {
            damaged = middle;
        }
    }
    Ok(Some(readable))
}

impl Store {
    pub(super) async fn fetch_ids(&self, query: Sql) -> Result<Vec<Uuid>, StoreError> {
        self.fetch(query).await?.iter().map(|row| row.get("id")).collect()
    }

    /// The next rooms of a damaged stretch that follows `after`, up to the room from which the log can be read on.
    async fn rooms_in_damage(&self, after: Uuid) -> Result<Vec<Uuid>, StoreError> {
        let can_go_on = async |room: u128| {
            Ok(unless_damaged(self.fetch_ids(logged_rooms(Uuid::from_u128(room), 1)).await)?.is_some())
        };
        let indexed =
            "SELECT id FROM rooms WHERE id > $1 UNION SELECT id FROM matches WHERE id > $1 ORDER BY 1 LIMIT $2";
        let indexed = unless_damaged(self.fetch_ids(sql(indexed).bind(after).bind(ROOMS_AT_ONCE)).await)?;
        let mut rooms = Vec::new();
        let mut beyond = Uuid::max();
        for room in indexed.unwrap_or_default() {
            if can_go_on(room.as_u128()).await? {
                beyond = room;
                break;
            }
            rooms.push(room);
        }
        if rooms.len() < ROOMS_AT_ONCE as usize {
            let damaged = rooms.last().unwrap_or(&after).as_u128();
            rooms.extend(first_readable(damaged, beyond.as_u128(), can_go_on).await?.map(Uuid::from_u128));
        }
        Ok(rooms)
    }

    /// Rooms that an index names and the log doesn't have. An index is read as far as damaged pages allow.
    async fn indexed_without_log(&self) -> Result<Vec<Uuid>, StoreError> {
        let mut rooms = Vec::new();
        for index in INDEXES {
            let mut after = (Millis::MIN, Uuid::nil());
            loop {
                let query = sql("SELECT at, id, (SELECT seq FROM events WHERE room = id LIMIT 1) AS any_seq FROM (")
                    .push(index)
                    .push(") AS indexed WHERE (at, id) > ($1, $2) ORDER BY at, id LIMIT $3");
                let rows = self.fetch(query.bind(after.0).bind(after.1).bind(INDEX_ROWS_AT_ONCE)).await;
                let Some(rows) = unless_damaged(rows)?.filter(|rows| !rows.is_empty()) else { break };
                for row in rows {
                    after = (row.get("at")?, row.get("id")?);
                    if row.get::<Option<i64>>("any_seq")?.is_none() {
                        rooms.push(after.1);
                    }
                }
            }
        }
        Ok(rooms)
    }
}
