//! The heartbeat: one row, shared by all nodes, with the last time at which any could commit. A gap is an outage.

use crate::{
    domain::room::Outages,
    store::db::{ClockReading, ClockVerdict, MAX_HEARTBEAT_GAP, Row, Store, StoreError, sql},
    support::time::{ClockOffset, DAY, Millis, SECOND, system_now},
};

/// No room waits longer than a year, so older outages matter to none.
const MAX_OUTAGE_AGE: Millis = 400 * DAY;
const QUICK_ANSWER: Millis = 250;
const SQLITE_COLUMNS: &str =
    ", (SELECT ended_at FROM outages ORDER BY started_at DESC LIMIT 1) AS outage_end, '' AS database_start";
/// On Postgres, every server holds one advisory lock in shared mode, which ends with its connections.
const POSTGRES_COLUMNS: &str = ", (SELECT ended_at FROM outages ORDER BY started_at DESC LIMIT 1) AS outage_end, \
                                   pg_try_advisory_lock_shared(hashtext('melonpit servers')), \
                                   pg_postmaster_start_time()::text AS database_start";
const IS_ONLY_SERVER: &str = "SELECT pg_try_advisory_xact_lock(hashtext('melonpit servers')) AS is_only_server";

pub(super) struct Heartbeat {
    pub at: Millis,
    /// All outages, if the caller's list is out of date.
    pub changed_outages: Option<Outages>,
    /// Changes when Postgres restarts, or another one takes its place.
    pub database_start: String,
    /// How far this machine's clock is ahead of the database's. None if the answer was too slow to tell.
    pub skew: Option<Millis>,
    /// Whether the heartbeat before it was this node's too.
    pub follows_own: bool,
}

/// What a server knows from its last heartbeat.
#[derive(Clone, Copy)]
pub(super) struct LastHeartbeat {
    pub at: Millis,
    pub outage_end: Option<Millis>,
}

impl Store {
    /// Returns when the database left format 1 too, or 0 if it never had that format.
    pub(super) async fn write_first_heartbeat(&self) -> Result<(Heartbeat, Millis), StoreError> {
        let (reading, row) = self.read_clock(", upgraded_at").await?;
        let upgraded_at = row.get::<Option<Millis>>("upgraded_at")?.unwrap_or(0);
        let is_first_run = self.calendar().0.is_empty();
        if is_first_run {
            self.mend_future_heartbeat(&reading).await?;
            self.wake_all_games().await?;
            self.add_clock_offset(ClockOffset { since: 0, ahead: 0 }).await?;
        }
        // However quick a restart is, its players need time to come back. Servers of format 1 take no lock.
        let is_restart = !self.is_shared() || (!is_first_run && self.is_only_server().await?);
        if is_restart && let Some(last) = reading.last_heartbeat {
            self.record_outage(last, self.now().max(last)).await?;
        }
        Ok((self.write_heartbeat(None).await?, upgraded_at))
    }

    /// Format 1 gave a first move by correspondence no deadline, so each game must work out again when it is due.
    async fn wake_all_games(&self) -> Result<(), StoreError> {
        match self.execute(sql("UPDATE rooms SET wake_at = 0 WHERE player0 IS NOT NULL AND player1 IS NOT NULL")).await
        {
            // A repair wakes them all too.
            Err(error) if !error.is_damage() => Err(error),
            _ => Ok(()),
        }
    }

    async fn is_only_server(&self) -> Result<bool, StoreError> {
        self.fetch(sql(IS_ONLY_SERVER)).await?.first().map_or(Ok(false), |row| row.get("is_only_server"))
    }

    /// Format 1 followed the system's clock back, so its events from before and after a step can't be told apart. All
    /// the time up to its last heartbeat becomes one outage, which gives each turn under way its whole time again.
    async fn mend_future_heartbeat(&self, reading: &ClockReading) -> Result<(), StoreError> {
        let Some(last) = reading.last_heartbeat.filter(|last| *last > reading.system + SECOND) else { return Ok(()) };
        self.record_outage(0, last).await?;
        self.execute(sql("DELETE FROM outages WHERE started_at > 0")).await.map(drop)
    }

    /// Sets this node's time, and records that commits work now, and any outage since they last did. Each statement
    /// commits by itself, so a frozen node holds no lock.
    pub(super) async fn write_heartbeat(&self, own_last: Option<LastHeartbeat>) -> Result<Heartbeat, StoreError> {
        let (reading, row) = self.read_clock(if self.is_shared() { POSTGRES_COLUMNS } else { SQLITE_COLUMNS }).await?;
        let is_quick = reading.own.end() - reading.own.start() < QUICK_ANSWER;
        let skew = is_quick.then(|| system_now() - reading.system);
        let mut outage_end: Option<Millis> = row.get("outage_end")?;
        let ClockVerdict { mut now, step } = reading.verdict();
        self.clock().shift(now - reading.own.end());
        if let Some(step_ms) = step {
            self.add_clock_offset(ClockOffset { since: now, ahead: now - reading.system }).await?;
            // At a start, a step forward looks just like downtime.
            if step_ms < 0 || own_last.is_some() {
                tracing::warn!(step_ms, "the system clock has stepped; no game's clock is affected");
            }
        }

        // A step forward may be a machine's sleep, which has cost its players their connections.
        let has_skipped_ahead = own_last.is_some() && step.is_some_and(|step| step > 0);
        let has_lost_commits = own_last.is_some_and(|own| reading.last_heartbeat < Some(own.at));
        if has_lost_commits {
            tracing::warn!("the database has lost its last commits, as after a failover or a restore");
        }
        let is_outage = |last: &Millis| now - last > MAX_HEARTBEAT_GAP || has_skipped_ahead || has_lost_commits;
        if let Some(started_at) = reading.last_heartbeat.filter(is_outage) {
            self.record_outage(started_at, now).await?;
            // That write may itself have waited for the outage to end.
            now = self.now().max(now);
            self.record_outage(started_at, now).await?;
            if !has_skipped_ahead {
                // Downtime that used up the offset is no part of the server's time.
                let outage_ms = now - started_at + step.unwrap_or(0).max(0);
                tracing::info!(outage_ms, "no clock is charged for the time that the server was down");
            }
            outage_end = Some(now);
        }
        self.execute(sql("UPDATE heartbeat SET at = $1 WHERE at IS NULL OR at < $1").bind(now)).await?;
        let is_known = outage_end == own_last.and_then(|own| own.outage_end);
        let changed_outages = if is_known { None } else { Some(self.outages(now).await?) };
        let follows_own = own_last.is_some_and(|own| reading.last_heartbeat == Some(own.at));
        Ok(Heartbeat { at: now, changed_outages, database_start: row.get("database_start")?, skew, follows_own })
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
