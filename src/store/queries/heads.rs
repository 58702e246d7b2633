//! Comparing a room in memory with its stored log, which may have gone on, or have lost its last events.

use uuid::Uuid;

use super::events::entry;
use crate::{
    domain::room::{Entry, Head},
    store::db::{Row, Store, StoreError, sql, with_timeout},
    support::time::Millis,
};

/// A stored event that is not a room's first.
pub(crate) struct NextEvent {
    pub room: Uuid,
    pub entry: Entry,
    pub predecessor: Head,
}

fn next_event(row: &Row) -> Result<NextEvent, StoreError> {
    let room = row.get("room")?;
    let entry = entry(room, row)?;
    let predecessor = Head { seq: entry.seq - 1, at: row.get("previous_at")? };
    Ok(NextEvent { room, entry, predecessor })
}

impl Store {
    /// None if `head` itself is not stored.
    pub(crate) async fn events_after(&self, room: Uuid, head: Head) -> Result<Option<Vec<Entry>>, StoreError> {
        self.read_events_after(room, head).await.map_err(|error| self.report_if_damage(room, error))
    }

    async fn read_events_after(&self, room: Uuid, head: Head) -> Result<Option<Vec<Entry>>, StoreError> {
        let query = sql("SELECT seq, at, body FROM events WHERE room = $1 AND seq >= $2 ORDER BY seq");
        let rows = self.fetch(query.bind(room).bind(head.seq)).await?;
        let Some((first, later)) = rows.split_first() else { return Ok(None) };
        if (Head { seq: first.get::<i64>("seq")? as u32, at: first.get("at")? }) != head {
            return Ok(None);
        }
        later.iter().map(|row| entry(room, row)).collect::<Result<_, _>>().map(Some)
    }

    /// Those of these rooms whose stored logs end otherwise. Postgres only.
    pub(crate) async fn rooms_not_at(&self, heads: &[(Uuid, Head)]) -> Result<Vec<Uuid>, StoreError> {
        let Some(postgres) = self.postgres().filter(|_| !heads.is_empty()) else { return Ok(Vec::new()) };
        let ids: Vec<Uuid> = heads.iter().map(|(id, _)| *id).collect();
        let seqs: Vec<i64> = heads.iter().map(|(_, head)| head.seq.into()).collect();
        let times: Vec<Millis> = heads.iter().map(|(_, head)| head.at).collect();
        let query = "SELECT head.id FROM unnest($1, $2, $3) AS head (id, seq, at) LEFT JOIN LATERAL \
                     (SELECT seq, at FROM events WHERE room = head.id AND seq >= head.seq ORDER BY seq DESC LIMIT 1) \
                     AS stored ON true WHERE (stored.seq, stored.at) IS DISTINCT FROM (head.seq, head.at)";
        with_timeout(sqlx::query_scalar(query).bind(ids).bind(seqs).bind(times).fetch_all(postgres)).await
    }

    /// The events with these rooms and sequence numbers, leaving out those that can't be read. Postgres only.
    pub(crate) async fn events_at(&self, places: &[(Uuid, u32)]) -> Result<Vec<NextEvent>, StoreError> {
        let Some(postgres) = self.postgres().filter(|_| !places.is_empty()) else { return Ok(Vec::new()) };
        let (ids, seqs): (Vec<Uuid>, Vec<i64>) = places.iter().map(|(id, seq)| (*id, i64::from(*seq))).unzip();
        // The limits keep the planner from a join that would read the whole table.
        let query = "SELECT event.*, previous.at AS previous_at FROM unnest($1, $2) AS place (id, seq), \
            LATERAL (SELECT room, seq, at, body FROM events WHERE room = place.id AND seq = place.seq LIMIT 1) AS event, \
            LATERAL (SELECT at FROM events WHERE room = place.id AND seq = place.seq - 1 LIMIT 1) AS previous";
        let mut events = Vec::new();
        for row in with_timeout(sqlx::query(query).bind(ids).bind(seqs).fetch_all(postgres)).await? {
            match next_event(&Row::Postgres(row)) {
                Ok(event) => events.push(event),
                Err(error) => self.damage_log().report(&error),
            }
        }
        Ok(events)
    }
}
