//! When each seat last had a socket, on any node.

use uuid::Uuid;

use crate::{
    rules::Seat,
    store::db::{BatchedQuery, Key, Row, Store, StoreError},
    support::time::Millis,
};

static SIGHTINGS: BatchedQuery = BatchedQuery {
    before_keys: "SELECT room, seat = 1 AS is_second, at FROM sightings WHERE room IN ",
    after_keys: "",
    key_column: "room",
};

pub(crate) struct LastSeen {
    pub room: Uuid,
    pub seat: Seat,
    pub at: Millis,
}

impl Store {
    pub(crate) async fn record_last_seen(&self, mut last_seen: Vec<LastSeen>) -> Result<(), StoreError> {
        // Nodes that lock rows in the same order can't deadlock.
        last_seen.sort_unstable_by_key(|seen| (seen.room, seen.seat));
        let rows =
            last_seen.into_iter().map(|LastSeen { room, seat, at }| [room.into(), u8::from(seat).into(), at.into()]);
        let upsert = "INSERT INTO sightings (room, seat, at) {rows} \
                      ON CONFLICT (room, seat) DO UPDATE SET at = excluded.at WHERE sightings.at < excluded.at";
        let mut tx = self.begin().await?;
        tx.execute_rows(upsert, rows.collect()).await?;
        tx.commit().await
    }

    pub(crate) async fn last_seen(&self, room: Uuid) -> Result<Vec<LastSeen>, StoreError> {
        let last_seen = |row: &Row| {
            let seat = if row.get("is_second")? { Seat::Second } else { Seat::First };
            Ok(LastSeen { room, seat, at: row.get("at")? })
        };
        match self.batched_reads().fetch(&SIGHTINGS, Key::Id(room)).await {
            Ok(rows) => rows.iter().map(last_seen).collect(),
            // A game must not be lost with these rows.
            Err(error) if error.is_damage() => Ok(Vec::new()),
            Err(error) => Err(error),
        }
    }
}
