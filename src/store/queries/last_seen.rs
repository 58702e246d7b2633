//! When each seat last had a socket, on any node. Only servers that share a database write this.

use uuid::Uuid;

use crate::{
    rules::Seat,
    store::db::{Row, Store, StoreError, sql},
    support::time::Millis,
};

impl Store {
    pub(crate) async fn record_last_seen(&self, mut last_seen: Vec<(Uuid, Seat, Millis)>) -> Result<(), StoreError> {
        last_seen.sort_unstable();
        let rows = last_seen.into_iter().map(|(room, seat, at)| [room.into(), u8::from(seat).into(), at.into()]);
        let upsert = "INSERT INTO sightings (room, seat, at) {rows} \
                      ON CONFLICT (room, seat) DO UPDATE SET at = excluded.at WHERE sightings.at < excluded.at";
        let mut tx = self.begin().await?;
        tx.execute_rows(upsert, rows.collect()).await?;
        tx.commit().await
    }

    pub(crate) async fn last_seen(&self, room: Uuid) -> Result<Vec<(Seat, Millis)>, StoreError> {
        let query = sql("SELECT seat = 1 AS is_second, at FROM sightings WHERE room = $1").bind(room);
        let seat_and_time = |row: &Row| {
            let seat = if row.get("is_second")? { Seat::Second } else { Seat::First };
            Ok((seat, row.get("at")?))
        };
        self.fetch(query).await?.iter().map(seat_and_time).collect()
    }
}
