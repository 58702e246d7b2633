//! One row, shared by all nodes, that shows when nobody could commit.

use std::sync::atomic::Ordering::Relaxed;

use crate::{
    domain::room::Outages,
    store::{Store, StoreError, db::sql::sql},
    support::time::{DAY, Millis, system_now},
};

/// A longer gap between beats is an outage.
const LONGEST_GAP: Millis = 1500;
/// No room waits longer than a year, so older outages matter to none.
const REMEMBERED: Millis = 400 * DAY;
/// Only a quick answer says what the database's clock reads.
const QUICK_ANSWER: Millis = 100;
const POSTGRES_CLOCK: &str = "(extract(epoch FROM clock_timestamp()) * 1000)::bigint";

impl Store {
    /// A command needs it too, because the servers find its changes by their time.
    pub(in crate::store) async fn adopt_postgres_clock(&self) -> Result<(), StoreError> {
        for row in self.fetch(sql("SELECT ").push(POSTGRES_CLOCK)).await? {
            self.0.clock_offset.store(row.get::<Millis>(0)? - system_now(), Relaxed);
        }
        Ok(())
    }

    /// Records that commits work now, and any gap since they last did. Returns the time of the beat, and the outages
    /// if the last of them no longer ends at `known_end`. Each statement stands alone, so a frozen node holds no lock.
    pub(in crate::store) async fn beat(
        &self,
        known_end: Option<Millis>,
    ) -> Result<(Millis, Option<Outages>), StoreError> {
        let clock = if self.is_shared() { POSTGRES_CLOCK } else { "NULL" };
        let read = sql("SELECT at, (SELECT ended_at FROM outages ORDER BY started_at DESC LIMIT 1), ");
        let asked = system_now();
        let row = self.fetch(read.push(clock).push(" FROM heartbeat")).await?.pop();
        let row = row.ok_or_else(|| StoreError::Unknown("no heartbeat row".to_owned()))?;
        let (last_beat, mut last_end): (Option<Millis>, Option<Millis>) = (row.get(0)?, row.get(1)?);
        let answered = system_now();
        let mut now = row.get::<Option<Millis>>(2)?.unwrap_or(answered);
        if answered - asked < QUICK_ANSWER {
            self.0.clock_offset.store(now - answered, Relaxed);
        }

        if let Some(started_at) = last_beat.filter(|last_beat| now - last_beat > LONGEST_GAP) {
            let record = "INSERT INTO outages (started_at, ended_at) VALUES ($1, $2) ON CONFLICT (started_at) \
                          DO UPDATE SET ended_at = excluded.ended_at WHERE outages.ended_at < excluded.ended_at";
            self.execute(sql(record).bind(started_at).bind(now)).await?;
            // That write may itself have waited for the outage to end.
            now = self.now().max(now);
            self.execute(sql(record).bind(started_at).bind(now)).await?;
            tracing::info!(outage_ms = now - started_at, "no clock is charged for the time that the server was down");
            last_end = Some(now);
        }
        self.execute(sql("UPDATE heartbeat SET at = $1 WHERE at IS NULL OR at < $1").bind(now)).await?;
        Ok((now, if last_end == known_end { None } else { Some(self.outages(now).await?) }))
    }

    async fn outages(&self, now: Millis) -> Result<Outages, StoreError> {
        let query = sql("SELECT started_at, ended_at FROM outages WHERE ended_at > $1 ORDER BY started_at");
        let rows = self.fetch(query.bind(now - REMEMBERED)).await?;
        rows.iter().map(|row| Ok(row.get(0)?..row.get(1)?)).collect::<Result<_, _>>().map(Outages)
    }
}
