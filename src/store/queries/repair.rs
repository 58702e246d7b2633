//! What the indexes say of a room, and the commit that makes them agree with the sound part of its log.

use std::collections::HashMap;

use serde::Serialize;
use uuid::Uuid;

use super::{
    event_body::body_of,
    feed::feed_inserts,
    fixtures::{FixtureProgress, fixture_writes},
    results::{FinishedRoom, result_writes},
    room_listings::to_move_bits,
};
use crate::{
    domain::room::{Entry, Room},
    rules::{Outcome, Reason, Seat},
    store::db::{Bulk, Row, Store, StoreError, Tx, sql, to_json},
    support::time::Millis,
};

type Seats = [Option<Uuid>; 2];

/// A room's row in the index of finished matches.
#[derive(Serialize)]
pub(crate) struct IndexedMatch {
    pub finished_at: Millis,
    pub players: Seats,
    /// None if it can't be read.
    pub result: Option<Outcome>,
}

/// A room's rows in the indexes.
#[derive(Serialize)]
pub(crate) struct Indexed {
    /// Its players, if it is among the unfinished.
    pub unfinished: Option<Seats>,
    pub finished: Vec<IndexedMatch>,
    /// The keys of its participations.
    participations: Vec<(Uuid, Millis)>,
}

impl Indexed {
    /// What they say of a sound match that was played here, with no need to search them.
    pub(super) fn of_match(room: &Room) -> Indexed {
        let Room { players, result, .. } = *room;
        let finished_at = room.finished_at.unwrap_or_default();
        let mut participations = Vec::from_iter(players.into_iter().flatten().map(|player| (player, finished_at)));
        // The order in which the journal locks totals.
        participations.sort();
        Indexed { unfinished: None, finished: vec![IndexedMatch { finished_at, players, result }], participations }
    }

    /// The same for an imported one.
    pub(super) fn of_import(importer: Uuid, finished_at: Millis) -> Indexed {
        let finished = vec![IndexedMatch { finished_at, players: [None; 2], result: None }];
        Indexed { unfinished: None, finished, participations: vec![(importer, finished_at)] }
    }
}

/// Changes whenever a log does.
#[derive(PartialEq)]
pub(crate) struct LogVersion {
    events: i64,
    last_at: Option<Millis>,
}

pub(crate) struct Repair<'a> {
    pub id: Uuid,
    /// Taken before the log and the indexes were read.
    pub version: LogVersion,
    pub fault: &'a str,
    pub indexed: &'a Indexed,
    /// How many events stay. The rest are set aside.
    pub kept: u32,
    pub added: &'a [Entry],
    /// As it stands after `added`. None if no event stays.
    pub room: Option<&'a Room>,
}

fn seats(row: &Row) -> Result<Seats, StoreError> {
    Ok([row.get("player0")?, row.get("player1")?])
}

fn indexed_match(row: &Row) -> Result<IndexedMatch, StoreError> {
    let winner = row.get::<Option<i64>>("winner")?.map(Seat::try_from).transpose().ok();
    let result = winner.zip(Reason::from_name(row.get("reason")?)).map(|(winner, reason)| Outcome { winner, reason });
    Ok(IndexedMatch { finished_at: row.get("finished_at")?, players: seats(row)?, result })
}

/// Indexes those of these rooms that are unfinished. Each is woken `now`, and works out when it is really due.
pub(super) fn unfinished_inserts<'a>(rooms: impl IntoIterator<Item = &'a Room>, now: Millis) -> Bulk {
    let row = |room: &Room| {
        [room.id.into(), room.is_in_public_lists().into(), room.players[0].into(), room.players[1].into(), now.into()]
    };
    let rows = rooms.into_iter().filter(|room| room.result.is_none()).map(row);
    Bulk::new("INSERT INTO rooms (id, public, player0, player1, wake_at) {rows}", rows)
}

const LOG_VERSION: &str = "SELECT count(*) AS events, max(at) AS last_at FROM events WHERE room = $1";

fn log_version(rows: &[Row]) -> Result<LogVersion, StoreError> {
    Ok(LogVersion { events: rows[0].get("events")?, last_at: rows[0].get("last_at")? })
}

impl Store {
    pub(crate) async fn log_version(&self, room: Uuid) -> Result<LogVersion, StoreError> {
        log_version(&self.fetch(sql(LOG_VERSION).bind(room)).await?)
    }

    pub(crate) async fn has_event_after(&self, room: Uuid, seq: u32) -> Result<bool, StoreError> {
        let query = sql("SELECT 1 FROM events WHERE room = $1 AND seq > $2 LIMIT 1");
        Ok(!self.fetch(query.bind(room).bind(seq)).await?.is_empty())
    }

    /// The players of those of these rooms that the index has as unfinished, or why a room's row can't be read.
    pub(crate) async fn unfinished_seats(
        &self,
        rooms: &[Uuid],
    ) -> Result<HashMap<Uuid, Result<Seats, StoreError>>, StoreError> {
        let query = |rooms: &[Uuid]| {
            sql("SELECT id, player0, player1 FROM rooms WHERE id IN ").push_list(rooms.iter().copied())
        };
        let found = self.fetch_for_rooms(rooms, query).await?;
        let unreadable = found.unreadable.into_iter().map(|(room, error)| Ok((room, Err(error))));
        found.rows.iter().map(|row| Ok((row.get("id")?, seats(row)))).chain(unreadable).collect()
    }

    /// It reads the whole index, so it is only for a room whose log can't tell when it ended.
    pub(crate) async fn indexed_matches(&self, room: Uuid) -> Result<Vec<IndexedMatch>, StoreError> {
        let query = sql("SELECT finished_at, player0, player1, winner, reason FROM matches WHERE id = $1");
        self.fetch(query.bind(room)).await?.iter().map(indexed_match).collect()
    }

    pub(crate) async fn indexed(&self, room: Uuid) -> Result<Indexed, StoreError> {
        let participations = sql("SELECT player, finished_at FROM participations WHERE id = $1").bind(room);
        let participations = self.fetch(participations).await?;
        let key = |row: &Row| Ok((row.get("player")?, row.get("finished_at")?));
        Ok(Indexed {
            unfinished: self.unfinished_seats(&[room]).await?.remove(&room).transpose()?,
            finished: self.indexed_matches(room).await?,
            participations: participations.iter().map(key).collect::<Result<_, StoreError>>()?,
        })
    }

    /// Returns how many events were set aside. None, with nothing written, if the log has changed since it was read.
    pub(crate) async fn repair_room(&self, repair: Repair<'_>) -> Result<Option<u64>, StoreError> {
        let Repair { id, .. } = repair;
        let now = self.now();
        let mut tx = self.begin().await?;
        if self.is_shared() {
            tx.execute(sql("LOCK TABLE repairs IN EXCLUSIVE MODE")).await?;
        }
        if log_version(&tx.fetch(sql(LOG_VERSION).bind(id)).await?)? != repair.version {
            return Ok(None);
        }
        let insert = sql("INSERT INTO repairs (room, repaired_at, fault, index_rows) VALUES ($1, $2, $3, $4)");
        tx.execute(insert.bind(id).bind(now).bind(repair.fault).bind(to_json(repair.indexed))).await?;
        let set_aside = tx.set_aside(id, repair.kept, now).await?;
        let to_move = repair.room.map(to_move_bits);
        let added = repair
            .added
            .iter()
            .map(|entry| [id.into(), entry.seq.into(), entry.at.into(), body_of(&entry.event).into(), to_move.into()]);
        tx.execute_rows("INSERT INTO events (room, seq, at, body, to_move) {rows}", added.collect()).await?;
        tx.remove_from_indexes(id, repair.indexed).await?;
        match repair.room {
            Some(room) => tx.add_to_indexes(room, repair.indexed, now).await?,
            None => drop(tx.take_agent_game(id).await?),
        }
        tx.commit().await?;
        Ok(Some(set_aside))
    }
}

impl Tx {
    async fn set_aside(&mut self, room: Uuid, kept: u32, now: Millis) -> Result<u64, StoreError> {
        // A damaged body need not be text.
        let bytes = if matches!(self, Tx::Postgres(_)) { "convert_to(body, 'UTF8')" } else { "CAST(body AS BLOB)" };
        let unsound = " FROM events WHERE room = $1 AND (seq < 0 OR seq >= $2)";
        let insert = sql("INSERT INTO set_aside_events (room, repaired_at, seq, at, body) SELECT room, $3, seq, at, ");
        self.execute(insert.push(bytes).push(unsound).bind(room).bind(kept).bind(now)).await?;
        self.execute(sql("DELETE").push(unsound).bind(room).bind(kept)).await
    }

    /// Ratings stay as they are.
    pub(super) async fn remove_from_indexes(&mut self, room: Uuid, indexed: &Indexed) -> Result<(), StoreError> {
        self.execute(sql("DELETE FROM rooms WHERE id = $1").bind(room)).await?;
        self.execute(sql("DELETE FROM reviews WHERE id = $1").bind(room)).await?;
        for finished in &indexed.finished {
            let delete = sql("DELETE FROM matches WHERE finished_at = $1 AND id = $2");
            self.execute(delete.bind(finished.finished_at).bind(room)).await?;
        }
        for &(player, finished_at) in &indexed.participations {
            let delete = "DELETE FROM participations WHERE player = $1 AND finished_at = $2 AND id = $3 \
                          RETURNING game, half_points";
            for row in self.fetch(sql(delete).bind(player).bind(finished_at).bind(room)).await? {
                let update =
                    "UPDATE totals SET matches = matches - 1 WHERE player = $1 AND game = $2 AND half_points = $3";
                let update = sql(update).bind(player).bind(row.get::<&str>("game")?);
                self.execute(update.bind(row.get::<Option<i64>>("half_points")?)).await?;
            }
        }
        Ok(())
    }

    async fn add_to_indexes(&mut self, room: &Room, before: &Indexed, now: Millis) -> Result<(), StoreError> {
        if let Some(progress) = FixtureProgress::of(room) {
            for write in fixture_writes(&[(&progress, now)]) {
                self.execute_bulk(write).await?;
            }
        }
        let Some(finished) = FinishedRoom::of(room) else {
            return self.execute_bulk(unfinished_inserts([room], now)).await.map(drop);
        };
        // Only the index knows who imported a match.
        let importer = before.participations.first().filter(|_| room.settings.imported.is_some());
        let finished = FinishedRoom { importer: importer.map(|(player, _)| *player), ..finished };
        // The feed finds a match by its time, so one whose time is new must be told again.
        if before.finished.iter().all(|earlier| earlier.finished_at != finished.at) {
            self.execute_bulk(feed_inserts(&[&finished])).await?;
        }
        for write in result_writes(&[&finished]) {
            self.execute_bulk(write).await?;
        }
        Ok(())
    }
}
