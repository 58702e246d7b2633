//! Everything from SQLite to Postgres. It goes by the tables that the databases have, so a new one needs no code here.

use std::collections::BTreeMap;

use anyhow::{bail, ensure};
use futures_util::{StreamExt, TryStreamExt};
use sha2::{Digest, Sha256};

use super::{
    bulk::Bulk,
    sql::{Row, Sql, Value, sql},
};
use crate::{
    store::{Pools, Store, StoreError, Tx},
    support::time::SECOND,
};

const BATCH: usize = 5000;

/// Each column's name, and its type in Postgres.
type Columns = Vec<(String, String)>;

/// What is being done to which table, and how many of its rows are done.
pub(crate) struct CopyProgress<'a> {
    pub verb: &'static str,
    pub table: &'a str,
    pub done: u64,
    pub rows: u64,
}

/// Of a table's rows, in any order.
#[derive(Default, PartialEq)]
struct Fingerprint {
    rows: u64,
    sum: u128,
}

impl Fingerprint {
    fn add(&mut self, row: &Row, columns: &Columns) -> Result<Vec<Value>, StoreError> {
        let read = columns.iter().enumerate().map(|(index, (name, kind))| {
            Ok(match kind.as_str() {
                "bigint" => Value::Int(row.get(index)?),
                "double precision" => Value::Real(row.get(index)?),
                "boolean" => Value::Bool(row.get(index)?),
                "text" => Value::Text(row.get(index)?),
                "bytea" => Value::Bytes(row.get(index)?),
                "uuid" => Value::Id(row.get(index)?),
                _ => return Err(StoreError::Unknown(format!("the column {name}, of type {kind}"))),
            })
        });
        let values = read.collect::<Result<Vec<_>, _>>()?;
        let hash = Sha256::digest(format!("{values:?}"));
        self.sum = self.sum.wrapping_add(u128::from_le_bytes(*hash.first_chunk().expect("a hash has 32 bytes")));
        self.rows += 1;
        Ok(values)
    }
}

/// Its names come from the database's own catalogue.
fn statement(text: String) -> Sql {
    Sql { text: text.into(), values: Vec::new() }
}

impl Store {
    /// One transaction, committed only when every table reads back the same. Returns the number of rows.
    pub(crate) async fn copy_to(&self, target: &Store, mut report: impl FnMut(CopyProgress)) -> anyhow::Result<u64> {
        let (Pools::Sqlite { readers, .. }, true) = (&self.0.pools, target.is_shared()) else {
            bail!("a copy goes from a sqlite:// database to a postgres:// one");
        };
        let mut tx = target.begin().await?;
        tx.execute(sql("SET LOCAL idle_in_transaction_session_timeout = 0")).await?;
        tx.execute(sql("SET LOCAL statement_timeout = 0")).await?;
        let in_use = "SELECT EXISTS (SELECT 1 FROM players WHERE kind <> 'builtin'), EXISTS (SELECT 1 FROM heartbeat WHERE at > $1)";
        let in_use = tx.fetch(sql(in_use).bind(target.now() - 2 * SECOND)).await?.remove(0);
        ensure!(!in_use.get::<bool>(0)?, "the Postgres database already has players; give it an empty one");
        ensure!(
            !in_use.get::<bool>(1)?,
            "a server has just been using the Postgres database: stop it, and try again in a few seconds"
        );

        let mut copied = 0;
        for (table, columns) in &self.tables_in(&mut tx).await? {
            let names = columns.iter().map(|(name, _)| format!("\"{name}\"")).collect::<Vec<_>>().join(", ");
            let select = statement(format!("SELECT {names} FROM \"{table}\""));
            let count = statement(format!("SELECT count(*) FROM \"{table}\""));
            let rows = sqlx::Row::get::<i64, _>(&count.for_sqlite().fetch_one(readers).await?, 0) as u64;
            let (mut written, mut read_back) = (Fingerprint::default(), Fingerprint::default());

            // The migrations put a few rows of their own there.
            tx.execute(statement(format!("DELETE FROM \"{table}\""))).await?;
            let mut batches = select.clone().for_sqlite().fetch(readers).chunks(BATCH);
            while let Some(batch) = batches.next().await {
                let mut values = Vec::new();
                for row in batch {
                    values.extend(written.add(&Row::Sqlite(row?), columns)?);
                }
                let statement = format!("INSERT INTO \"{table}\" ({names}) {{rows}}").into();
                tx.execute_bulk(Bulk { statement, width: columns.len(), values }).await?;
                report(CopyProgress { verb: "Copying", table, done: written.rows, rows });
            }

            let Tx::Postgres(postgres) = &mut tx else { unreachable!("the target is Postgres") };
            let mut stored = select.for_postgres().fetch(&mut **postgres);
            while let Some(row) = stored.try_next().await? {
                read_back.add(&Row::Postgres(row), columns)?;
                if read_back.rows.is_multiple_of(BATCH as u64) || read_back.rows == rows {
                    report(CopyProgress { verb: "Verifying", table, done: read_back.rows, rows });
                }
            }
            ensure!(
                written == read_back && written.rows == rows,
                "{table} did not read back the same; nothing was kept"
            );
            copied += rows;
        }
        tx.commit().await?;
        Ok(copied)
    }

    /// This SQLite database's tables, as Postgres has them.
    async fn tables_in(&self, postgres: &mut Tx) -> anyhow::Result<BTreeMap<String, Columns>> {
        let own = "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c \
                   WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' AND t.name <> '_sqlx_migrations'";
        let kind = "SELECT data_type::text FROM information_schema.columns \
                    WHERE table_schema = current_schema() AND table_name::text = $1 AND column_name::text = $2";
        let mut tables = BTreeMap::<String, Columns>::new();
        for row in self.fetch(sql(own)).await? {
            let (table, column): (String, String) = (row.get(0)?, row.get(1)?);
            let found = postgres.fetch(sql(kind).bind(table.as_str()).bind(column.as_str())).await?;
            let Some(found) = found.first() else { bail!("Postgres has no place for {table}.{column}") };
            tables.entry(table).or_default().push((column, found.get(0)?));
        }
        Ok(tables)
    }
}
