//! Reading the time from the database, and storing its offset. [`super::clock`] has the rules.

use super::{clock::ClockReading, error::StoreError, handle::Store, row::Row, sql::sql};
use crate::support::time::{Calendar, ClockOffset, Millis, system_now};

const POSTGRES_CLOCK: &str = "(extract(epoch FROM clock_timestamp()) * 1000)::bigint";

impl Store {
    /// A command needs this too, because the servers find its changes by their time.
    pub(super) async fn set_starting_time(&self) -> Result<(), StoreError> {
        let (reading, _) = self.read_clock("").await?;
        self.clock().shift(reading.starting_time() - reading.own.end());
        Ok(())
    }

    /// Brings the calendar up to date too. The row is the heartbeat's, with `more_columns`.
    pub(in crate::store) async fn read_clock(
        &self,
        more_columns: &'static str,
    ) -> Result<(ClockReading, Row), StoreError> {
        let query = sql("SELECT at, since, ahead, ")
            .push(if self.is_shared() { POSTGRES_CLOCK } else { "NULL" })
            .push(" AS database_time")
            .push(more_columns)
            .push(" FROM heartbeat LEFT JOIN clock_offsets ON since = (SELECT max(since) FROM clock_offsets)");
        let asked_at = self.now();
        let row = self.fetch(query).await?.pop().ok_or_else(|| StoreError::Unknown("no heartbeat row".to_owned()))?;
        let system = row.get::<Option<Millis>>("database_time")?.unwrap_or_else(system_now);
        let own = asked_at..=self.now();
        let offset = row.get::<Option<Millis>>("since")?.map(|_| clock_offset(&row)).transpose()?;
        if offset.as_ref() != self.calendar().0.last() {
            self.load_calendar().await?;
        }
        let ahead = offset.map_or(0, |offset| offset.ahead);
        Ok((ClockReading { system, ahead, last_heartbeat: row.get("at")?, own }, row))
    }

    pub(in crate::store) async fn add_clock_offset(&self, offset: ClockOffset) -> Result<(), StoreError> {
        let upsert = "INSERT INTO clock_offsets (since, ahead) VALUES ($1, $2) \
                      ON CONFLICT (since) DO UPDATE SET ahead = excluded.ahead";
        self.execute(sql(upsert).bind(offset.since).bind(offset.ahead)).await?;
        self.load_calendar().await
    }

    async fn load_calendar(&self) -> Result<(), StoreError> {
        let rows = self.fetch(sql("SELECT since, ahead FROM clock_offsets ORDER BY since")).await?;
        self.clock().set_calendar(Calendar(rows.iter().map(clock_offset).collect::<Result<_, _>>()?));
        Ok(())
    }
}

fn clock_offset(row: &Row) -> Result<ClockOffset, StoreError> {
    Ok(ClockOffset { since: row.get("since")?, ahead: row.get("ahead")? })
}
