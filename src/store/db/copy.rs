//! Copying every table from SQLite to Postgres.

use anyhow::ensure;
use futures_util::{StreamExt, TryStreamExt};
use sha2::{Digest, Sha256};

use super::{catalogue::shared_tables, handle::Store, pools::Pools, row::Row, sql::Value, tx::Tx};

const BATCH_ROWS: usize = 5000;

/// What is being done to which table, and how many of its rows are done.
pub(crate) struct CopyProgress<'a> {
    pub verb: &'static str,
    pub table: &'a str,
    pub done: u64,
    pub rows: u64,
}

/// A checksum of a table's rows that doesn't depend on their order.
#[derive(Default, PartialEq)]
struct Checksum {
    rows: u64,
    sum: u128,
}

impl Checksum {
    fn add(&mut self, row: &[Value]) {
        let hash = Sha256::digest(format!("{row:?}"));
        self.sum = self.sum.wrapping_add(u128::from_le_bytes(*hash.first_chunk().expect("a hash has 32 bytes")));
        self.rows += 1;
    }
}

impl Store {
    /// Replaces the rows of each Postgres table with this SQLite database's, and reads them back to verify them.
    /// Returns the number of rows.
    pub(in crate::store) async fn copy_tables(
        &self,
        target: &mut Tx,
        mut report: impl FnMut(CopyProgress),
    ) -> anyhow::Result<u64> {
        let Pools::Sqlite { readers, .. } = self.pools() else { unreachable!("the source is SQLite") };
        let tables = shared_tables(&mut self.begin_read().await?, target).await?;
        let mut copied = 0;
        for table in &tables {
            let name = table.name.as_str();
            let count = table.statement("SELECT count(*) AS row_count FROM");
            let rows = Row::Sqlite(count.for_sqlite().fetch_one(readers).await?).get::<i64>("row_count")? as u64;

            target.execute(table.statement("TRUNCATE")).await?;
            let mut written = Checksum::default();
            let mut batches = table.select_all().for_sqlite().fetch(readers).chunks(BATCH_ROWS);
            while let Some(batch) = batches.next().await {
                let mut values = Vec::new();
                for row in batch {
                    let row = table.values_of(&Row::Sqlite(row?))?;
                    written.add(&row);
                    values.extend(row);
                }
                target.execute_bulk(table.insert(values)).await?;
                report(CopyProgress { verb: "Copying", table: name, done: written.rows, rows });
            }

            let Tx::Postgres(postgres) = &mut *target else { unreachable!("the target is Postgres") };
            let mut read_back = Checksum::default();
            let mut stored = table.select_all().for_postgres().fetch(&mut **postgres);
            while let Some(row) = stored.try_next().await? {
                read_back.add(&table.values_of(&Row::Postgres(row))?);
                if read_back.rows.is_multiple_of(BATCH_ROWS as u64) || read_back.rows == rows {
                    report(CopyProgress { verb: "Verifying", table: name, done: read_back.rows, rows });
                }
            }
            ensure!(
                written == read_back && written.rows == rows,
                "{name} did not read back the same; nothing was kept"
            );
            copied += rows;
        }
        Ok(copied)
    }
}
