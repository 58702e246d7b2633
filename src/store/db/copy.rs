//! Copying every table from SQLite to Postgres. It reads the databases' catalogues, so a new table needs no code here.

use std::collections::BTreeMap;

use anyhow::{bail, ensure};
use futures_util::{StreamExt, TryStreamExt};
use sha2::{Digest, Sha256};

use super::{
    bulk::Bulk,
    error::StoreError,
    handle::Store,
    pools::Pools,
    row::Row,
    sql::{Sql, Value, sql},
    tx::Tx,
};

const BATCH_ROWS: usize = 5000;

/// What is being done to which table, and how many of its rows are done.
pub(crate) struct CopyProgress<'a> {
    pub verb: &'static str,
    pub table: &'a str,
    pub done: u64,
    pub rows: u64,
}

struct Column {
    name: String,
    postgres_type: String,
}

impl Column {
    fn read(&self, row: &Row) -> Result<Value, StoreError> {
        let name = &self.name;
        Ok(match self.postgres_type.as_str() {
            "bigint" => Value::Int(row.get(name)?),
            "double precision" => Value::Real(row.get(name)?),
            "boolean" => Value::Bool(row.get(name)?),
            "text" => Value::Text(row.get(name)?),
            "bytea" => Value::Bytes(row.get(name)?),
            "uuid" => Value::Id(row.get(name)?),
            other => return Err(StoreError::Unknown(format!("the column {name}, of type {other}"))),
        })
    }
}

fn values_of(row: &Row, columns: &[Column]) -> Result<Vec<Value>, StoreError> {
    columns.iter().map(|column| column.read(row)).collect()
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

/// Safe only because the names in `text` come from the database's own catalogue.
fn dynamic_sql(text: String) -> Sql {
    Sql { text: text.into(), values: Vec::new() }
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
        let mut copied = 0;
        for (table, columns) in &self.columns_by_table(target).await? {
            let names = columns.iter().map(|column| format!("\"{}\"", column.name)).collect::<Vec<_>>().join(", ");
            let select = dynamic_sql(format!("SELECT {names} FROM \"{table}\""));
            let count = dynamic_sql(format!("SELECT count(*) AS row_count FROM \"{table}\""));
            let rows = Row::Sqlite(count.for_sqlite().fetch_one(readers).await?).get::<i64>("row_count")? as u64;

            // The migrations put a few rows of their own there.
            target.execute(dynamic_sql(format!("DELETE FROM \"{table}\""))).await?;
            let mut written = Checksum::default();
            let mut batches = select.clone().for_sqlite().fetch(readers).chunks(BATCH_ROWS);
            while let Some(batch) = batches.next().await {
                let mut values = Vec::new();
                for row in batch {
                    let row = values_of(&Row::Sqlite(row?), columns)?;
                    written.add(&row);
                    values.extend(row);
                }
                let statement = format!("INSERT INTO \"{table}\" ({names}) {{rows}}").into();
                target.execute_bulk(Bulk { statement, width: columns.len(), values }).await?;
                report(CopyProgress { verb: "Copying", table, done: written.rows, rows });
            }

            let Tx::Postgres(postgres) = &mut *target else { unreachable!("the target is Postgres") };
            let mut read_back = Checksum::default();
            let mut stored = select.for_postgres().fetch(&mut **postgres);
            while let Some(row) = stored.try_next().await? {
                read_back.add(&values_of(&Row::Postgres(row), columns)?);
                if read_back.rows.is_multiple_of(BATCH_ROWS as u64) || read_back.rows == rows {
                    report(CopyProgress { verb: "Verifying", table, done: read_back.rows, rows });
                }
            }
            ensure!(
                written == read_back && written.rows == rows,
                "{table} did not read back the same; nothing was kept"
            );
            copied += rows;
        }
        Ok(copied)
    }

    /// This SQLite database's tables and columns, with the types that Postgres has for them.
    async fn columns_by_table(&self, postgres: &mut Tx) -> anyhow::Result<BTreeMap<String, Vec<Column>>> {
        let all_columns = "SELECT t.name AS table_name, c.name AS column_name \
                           FROM sqlite_schema t, pragma_table_info(t.name) c \
                           WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' AND t.name <> '_sqlx_migrations'";
        let type_of = "SELECT data_type::text AS data_type FROM information_schema.columns \
                       WHERE table_schema = current_schema() AND table_name::text = $1 AND column_name::text = $2";
        let mut tables = BTreeMap::<String, Vec<Column>>::new();
        for row in self.fetch(sql(all_columns)).await? {
            let table: String = row.get("table_name")?;
            let name: String = row.get("column_name")?;
            let found = postgres.fetch(sql(type_of).bind(table.as_str()).bind(name.as_str())).await?;
            let Some(found) = found.first() else { bail!("Postgres has no place for {table}.{name}") };
            tables.entry(table).or_default().push(Column { name, postgres_type: found.get("data_type")? });
        }
        Ok(tables)
    }
}
