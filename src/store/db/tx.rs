//! A transaction on either database.

use futures_util::FutureExt;
use sqlx::{Postgres, Sqlite, Transaction};

use super::{
    error::{Pending, with_timeout},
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
    pub(crate) fn commit(self) -> Pending<'static, ()> {
        match self {
            Tx::Sqlite(tx) => with_timeout(tx.commit()).boxed(),
            Tx::Postgres(tx) => with_timeout(tx.commit()).boxed(),
        }
    }

    pub(in crate::store) fn fetch(&mut self, sql: Sql) -> Pending<'_, Vec<Row>> {
        Box::pin(async move {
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
        })
    }

    /// Returns the number of rows changed.
    pub(in crate::store) fn execute(&mut self, sql: Sql) -> Pending<'_, u64> {
        Box::pin(async move {
            Ok(match self {
                Tx::Sqlite(tx) => with_timeout(sql.for_sqlite().execute(&mut **tx)).await?.rows_affected(),
                Tx::Postgres(tx) => with_timeout(sql.for_postgres().execute(&mut **tx)).await?.rows_affected(),
            })
        })
    }
}
