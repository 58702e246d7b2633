//! Deletes any number of rows, a few in each commit, so that no statement runs for long and moves go in between.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::{
    error::StoreError,
    handle::Store,
    sql::{Sql, Value, sql},
};

/// Each row may change a page of the table and of each index, and a move on SQLite waits for them all.
const BATCH_ROWS: u32 = 50;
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
    fn one_batch(&self, is_postgres: bool) -> Sql {
        let rows = |select: Sql| {
            let select = select.push(" FROM ").push(self.table).push(" WHERE ").push(self.condition);
            let select = self.parameter.iter().cloned().fold(select, Sql::bind);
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
        let batch = delete.one_batch(self.postgres().is_some());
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
