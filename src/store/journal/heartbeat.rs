//! The heartbeat: one row, shared by all nodes, with the last time at which any could commit. A gap is an outage.

use crate::{
    domain::room::Outages,
    store::db::{POSTGRES_CLOCK, Row, Store, StoreError, sql},
    support::time::{DAY, Millis, system_now},
};

/// A longer gap between heartbeats is an outage.
const MAX_GAP: Millis = 1500;
/// No room waits longer than a year, so older outages matter to none.
const MAX_OUTAGE_AGE: Millis = 400 * DAY;
/// A slower answer is too stale to set the clock by.
const MAX_CLOCK_ROUND_TRIP: Millis = 100;

pub(super) struct Heartbeat {
    pub at: Millis,
    /// All outages, if the caller's list is out of date.
    pub changed_outages: Option<Outages>,
}

impl Store {
    /// Records that commits work now, and any outage since they last did. `known_outage_end` is the end of the last
    /// outage that the caller knows. Each statement commits by itself, so a frozen node holds no lock.
    pub(super) async fn write_heartbeat(&self, known_outage_end: Option<Millis>) -> Result<Heartbeat, StoreError> {
        let query = sql("SELECT at, (SELECT ended_at FROM outages ORDER BY started_at DESC LIMIT 1) AS outage_end, ")
            .push(if self.is_shared() { POSTGRES_CLOCK } else { "NULL" })
            .push(" AS database_time FROM heartbeat");
        let asked_at = system_now();
        let row = self.fetch(query).await?.pop().ok_or_else(|| StoreError::Unknown("no heartbeat row".to_owned()))?;
        let answered_at = system_now();
        let previous: Option<Millis> = row.get("at")?;
        let mut outage_end: Option<Millis> = row.get("outage_end")?;
        let mut now = row.get::<Option<Millis>>("database_time")?.unwrap_or(answered_at);
        if answered_at - asked_at < MAX_CLOCK_ROUND_TRIP {
            self.set_clock_offset(now - answered_at);
        }

        if let Some(started_at) = previous.filter(|previous| now - previous > MAX_GAP) {
            self.record_outage(started_at, now).await?;
            // That write may itself have waited for the outage to end.
            now = self.now().max(now);
            self.record_outage(started_at, now).await?;
            tracing::info!(outage_ms = now - started_at, "no clock is charged for the time that the server was down");
            outage_end = Some(now);
        }
        self.execute(sql("UPDATE heartbeat SET at = $1 WHERE at IS NULL OR at < $1").bind(now)).await?;
        let changed_outages = if outage_end == known_outage_end { None } else { Some(self.outages(now).await?) };
        Ok(Heartbeat { at: now, changed_outages })
    }

    async fn record_outage(&self, started_at: Millis, ended_at: Millis) -> Result<(), StoreError> {
        let upsert = "INSERT INTO outages (started_at, ended_at) VALUES ($1, $2) ON CONFLICT (started_at) \
                      DO UPDATE SET ended_at = excluded.ended_at WHERE outages.ended_at < excluded.ended_at";
        self.execute(sql(upsert).bind(started_at).bind(ended_at)).await.map(drop)
    }

    async fn outages(&self, now: Millis) -> Result<Outages, StoreError> {
        let query = sql("SELECT started_at, ended_at FROM outages WHERE ended_at > $1 ORDER BY started_at");
        let rows = self.fetch(query.bind(now - MAX_OUTAGE_AGE)).await?;
        let outage = |row: &Row| Ok(row.get("started_at")?..row.get("ended_at")?);
        rows.iter().map(outage).collect::<Result<_, _>>().map(Outages)
    }
}
