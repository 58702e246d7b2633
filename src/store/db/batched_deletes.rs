//! Deletes any number of rows, a few in each commit, so that no statement runs for long and moves go in between.

use std::time::Duration;

use tokio::time::{Instant, sleep};
use uuid::Uuid;

use super::{
    error::StoreError,
    handle::Store,
    sql::{Sql, Value, sql},
};

/// Each row may change a page of the table and of each index, and a move on SQLite waits for them all.
const BATCH_ROWS: u32 = 50;
const RANGE_ROWS: u32 = 1000;
const SHORTEST_PAUSE: Duration = Duration::from_millis(5);

pub(crate) struct BatchedDelete {
    pub table: &'static str,
    /// The primary key's columns, with commas between them.
    pub key: &'static str,
    pub condition: &'static str,
    /// The condition's `$1`, if it has one.
    pub parameter: Option<Value>,
    /// An indexed column. Without an order, Postgres may scan the table from its start for every batch.
    pub order: &'static str,
}

impl BatchedDelete {
    /// `range` is of the column `order`: after its first id, and up to its second.
    fn one_batch(&self, range: Option<(Uuid, Uuid)>, is_postgres: bool) -> Sql {
        let rows = |select: Sql| {
            let select = select.push(" FROM ").push(self.table).push(" WHERE (").push(self.condition).push(")");
            let mut select = self.parameter.iter().cloned().fold(select, Sql::bind);
            if let Some((after, last)) = range {
                select = select.push(" AND ").push(self.order).push_bind(" > ", after);
                select = select.push(" AND ").push(self.order).push_bind(" <= ", last);
            }
            select.push(" ORDER BY ").push(self.order).push_bind(" LIMIT ", BATCH_ROWS)
        };
        let delete = sql("DELETE FROM ").push(self.table);
        if is_postgres {
            // A join on the key could be planned as a scan. Skipping locked rows lets several nodes delete at once.
            rows(delete.push(" WHERE ctid = ANY (ARRAY (SELECT ctid")).push(" FOR UPDATE SKIP LOCKED))")
        } else {
            rows(delete.push(" WHERE (").push(self.key).push(") IN (SELECT ").push(self.key)).push(")")
        }
    }
}

impl Store {
    /// After a failure, the earlier batches stay deleted.
    pub(in crate::store) async fn delete_in_batches(&self, delete: &BatchedDelete) -> Result<(), StoreError> {
        self.repeat_batch(delete.one_batch(None, self.postgres().is_some())).await
    }

    /// The same for rows that no index finds, since moves on SQLite wait while a `DELETE` searches. Each statement
    /// searches one range of the column `order`, which must hold ids.
    pub(in crate::store) async fn delete_in_ranges(&self, delete: &BatchedDelete) -> Result<(), StoreError> {
        let BatchedDelete { table, order, .. } = *delete;
        let mut after = Uuid::nil();
        loop {
            let later = sql("SELECT ").push(order).push(" AS id FROM ").push(table).push(" WHERE ").push(order);
            let later = later.push_bind(" > ", after).push(" ORDER BY ").push(order);
            let rows = self.fetch(later.push_bind(" LIMIT 1 OFFSET ", RANGE_ROWS - 1)).await?;
            let last = rows.first().map(|row| row.get::<Uuid>("id")).transpose()?;
            let range = (after, last.unwrap_or(Uuid::max()));
            self.repeat_batch(delete.one_batch(Some(range), self.postgres().is_some())).await?;
            let Some(last) = last else { return Ok(()) };
            after = last;
            sleep(SHORTEST_PAUSE).await;
        }
    }

    async fn repeat_batch(&self, batch: Sql) -> Result<(), StoreError> {
        loop {
            let began = Instant::now();
            if self.execute(batch.clone()).await? < BATCH_ROWS.into() {
                return Ok(());
            }
            // Leaves the database to others for most of the time.
            sleep(SHORTEST_PAUSE.max(2 * began.elapsed())).await;
        }
    }
}
