//! The connection pools, and which of them runs a statement.

use std::sync::Arc;

use sqlx::{PgPool, SqlitePool};
use tokio::sync::Mutex;

use super::{
    error::{StoreError, with_timeout},
    row::Row,
    sql::Sql,
    tx::Tx,
};

#[derive(Clone)]
pub(super) enum Pools {
    Sqlite {
        readers: SqlitePool,
        writer: SqlitePool,
        checkpointer: SqlitePool,
        /// Held while waiting for `writer`. The journal has none, so a move never queues behind many other writes.
        write_lock: Option<Arc<Mutex<()>>>,
    },
    /// The journal has its own connections, so that no query can keep a move waiting.
    Postgres { general: PgPool, journal: PgPool },
}

impl Pools {
    pub(super) fn for_journal(&self) -> Pools {
        match self.clone() {
            Pools::Sqlite { readers, writer, checkpointer, .. } => {
                Pools::Sqlite { readers, writer, checkpointer, write_lock: None }
            }
            Pools::Postgres { journal, .. } => Pools::Postgres { general: journal.clone(), journal },
        }
    }

    pub(super) async fn begin(&self) -> Result<Tx, StoreError> {
        Ok(match self {
            Pools::Sqlite { writer, write_lock, .. } => {
                Tx::Sqlite(with_timeout(with_lock(write_lock.as_deref(), writer.begin_with("BEGIN IMMEDIATE"))).await?)
            }
            Pools::Postgres { general, .. } => Tx::Postgres(with_timeout(general.begin()).await?),
        })
    }

    pub(super) async fn fetch(&self, sql: Sql) -> Result<Vec<Row>, StoreError> {
        Ok(match self {
            Pools::Sqlite { readers, .. } => {
                let rows = with_timeout(sql.for_sqlite().fetch_all(readers)).await?;
                rows.into_iter().map(Row::Sqlite).collect()
            }
            Pools::Postgres { general, .. } => {
                let rows = with_timeout(sql.for_postgres().fetch_all(general)).await?;
                rows.into_iter().map(Row::Postgres).collect()
            }
        })
    }

    pub(super) async fn execute(&self, sql: Sql) -> Result<u64, StoreError> {
        Ok(match self {
            Pools::Sqlite { writer, write_lock, .. } => {
                with_timeout(with_lock(write_lock.as_deref(), sql.for_sqlite().execute(writer))).await?.rows_affected()
            }
            Pools::Postgres { general, .. } => with_timeout(sql.for_postgres().execute(general)).await?.rows_affected(),
        })
    }

    pub(super) async fn close(&self) {
        match self {
            Pools::Sqlite { readers, writer, checkpointer, .. } => {
                // The last connection to close runs the checkpoint, so it must be one that can write.
                readers.close().await;
                checkpointer.close().await;
                writer.close().await;
            }
            Pools::Postgres { general, journal } => {
                general.close().await;
                journal.close().await;
            }
        }
    }
}

async fn with_lock<T>(lock: Option<&Mutex<()>>, write: impl Future<Output = T>) -> T {
    let _guard = match lock {
        Some(lock) => Some(lock.lock().await),
        None => None,
    };
    write.await
}
