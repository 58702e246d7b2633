//! A transaction on either database.

use sqlx::{Postgres, Sqlite, Transaction};

use super::{
    error::{StoreError, with_timeout},
    row::Row,
    sql::Sql,
};

/// A transaction, rolled back unless committed. On SQLite it holds the only writing connection, and every move waits
/// for it: keep it short, and write only through it while it is open.
pub(crate) enum Tx {
    Sqlite(Transaction<'static, Sqlite>),
    Postgres(Transaction<'static, Postgres>),
}

impl Tx {
    pub(crate) async fn commit(self) -> Result<(), StoreError> {
        match self {
            Tx::Sqlite(tx) => with_timeout(tx.commit()).await,
            Tx::Postgres(tx) => with_timeout(tx.commit()).await,
        }
    }

    pub(in crate::store) async fn fetch(&mut self, sql: Sql) -> Result<Vec<Row>, StoreError> {
        Ok(match self {
            Tx::Sqlite(tx) => {
                let rows = with_timeout(sql.for_sqlite().fetch_all(&mut **tx)).await?;
                rows.into_iter().map(Row::Sqlite).collect()
            }
            Tx::Postgres(tx) => {
                let rows = with_timeout(sql.for_postgres().fetch_all(&mut **tx)).await?;
                rows.into_iter().map(Row::Postgres).collect()
            }
        })
    }

    /// Returns the number of rows changed.
    pub(in crate::store) async fn execute(&mut self, sql: Sql) -> Result<u64, StoreError> {
        Ok(match self {
            Tx::Sqlite(tx) => with_timeout(sql.for_sqlite().execute(&mut **tx)).await?.rows_affected(),
            Tx::Postgres(tx) => with_timeout(sql.for_postgres().execute(&mut **tx)).await?.rows_affected(),
        })
    }
}
