//! The connection pools, and which of them runs a statement.

use std::{sync::Arc, time::Duration};

use sqlx::{PgPool, SqlitePool};
use tokio::sync::Mutex;

use super::{
    error::{StoreError, with_timeout},
    row::Row,
    sql::Sql,
    tx::Tx,
};

/// The longest wait for a connection.
pub(super) const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(4);

#[derive(Clone)]
pub(super) enum Pools {
    Sqlite {
        readers: SqlitePool,
        writer: SqlitePool,
        checkpointer: SqlitePool,
        /// Held while waiting for `writer`. The journal has none, so a move never queues behind many other writes.
        write_lock: Option<Arc<Mutex<()>>>,
        reserved: Reserved<SqlitePool>,
    },
    Postgres {
        pool: PgPool,
        reserved: Reserved<PgPool>,
    },
}

/// Connections that lists, searches and exports never get, so that none of those can keep a game waiting.
#[derive(Clone)]
pub(super) struct Reserved<Pool> {
    pub play: Pool,
    pub journal: Pool,
}

impl Pools {
    pub(super) fn for_journal(&self) -> Pools {
        let mut pools = self.clone();
        match &mut pools {
            Pools::Sqlite { readers, write_lock, reserved, .. } => {
                *readers = reserved.journal.clone();
                *write_lock = None;
            }
            Pools::Postgres { pool, reserved } => *pool = reserved.journal.clone(),
        }
        pools
    }

    pub(super) fn for_play(&self) -> Pools {
        let mut pools = self.clone();
        match &mut pools {
            Pools::Sqlite { readers, reserved, .. } => *readers = reserved.play.clone(),
            Pools::Postgres { pool, reserved } => *pool = reserved.play.clone(),
        }
        pools
    }

    pub(super) async fn begin(&self) -> Result<Tx, StoreError> {
        Ok(match self {
            Pools::Sqlite { writer, write_lock, .. } => {
                Tx::Sqlite(with_timeout(with_lock(write_lock.as_deref(), writer.begin_with("BEGIN IMMEDIATE"))).await?)
            }
            Pools::Postgres { pool, .. } => Tx::Postgres(with_timeout(pool.begin()).await?),
        })
    }

    pub(super) async fn begin_read(&self) -> Result<Tx, StoreError> {
        Ok(match self {
            Pools::Sqlite { readers, .. } => Tx::Sqlite(with_timeout(readers.begin()).await?),
            Pools::Postgres { pool, .. } => {
                Tx::Postgres(with_timeout(pool.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")).await?)
            }
        })
    }

    pub(super) async fn fetch(&self, sql: Sql) -> Result<Vec<Row>, StoreError> {
        Ok(match self {
            Pools::Sqlite { readers, .. } => {
                let rows = with_timeout(sql.for_sqlite().fetch_all(readers)).await?;
                rows.into_iter().map(Row::Sqlite).collect()
            }
            Pools::Postgres { pool, .. } => {
                let rows = with_timeout(sql.for_postgres().fetch_all(pool)).await?;
                rows.into_iter().map(Row::Postgres).collect()
            }
        })
    }

    pub(super) async fn execute(&self, sql: Sql) -> Result<u64, StoreError> {
        Ok(match self {
            Pools::Sqlite { writer, write_lock, .. } => {
                with_timeout(with_lock(write_lock.as_deref(), sql.for_sqlite().execute(writer))).await?.rows_affected()
            }
            Pools::Postgres { pool, .. } => with_timeout(sql.for_postgres().execute(pool)).await?.rows_affected(),
        })
    }

    pub(super) async fn close(&self) {
        match self {
            Pools::Sqlite { readers, writer, checkpointer, reserved, .. } => {
                for pool in [readers, &reserved.play, &reserved.journal, checkpointer] {
                    pool.close().await;
                }
                // This waits for a backup that has just been interrupted, whose connection is in no pool.
                sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)").execute(writer).await.ok();
                // The last connection to close deletes the log, so it must be one that can write.
                writer.close().await;
            }
            Pools::Postgres { pool, reserved } => {
                for pool in [pool, &reserved.play, &reserved.journal] {
                    pool.close().await;
                }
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
