//! [`Store`], the handle to an open database.

use std::sync::Arc;

use futures_util::FutureExt;
use sqlx::PgPool;

use super::{
    batched_reads::BatchedReads, batched_writes::BatchedWrites, clock::Clock, error::Pending, files::SqliteFiles,
    pools::Pools, row::Row, sql::Sql, subscribed::Subscribed, tx::Tx,
};
use crate::support::{
    damage_log::DamageLog,
    time::{Calendar, Millis},
};

#[derive(Clone)]
pub(crate) struct Store(Arc<Shared>);

struct Shared {
    pools: Pools,
    clock: Arc<Clock>,
    batched_reads: Arc<BatchedReads>,
    batched_writes: Arc<BatchedWrites>,
    damage_log: Arc<DamageLog>,
    subscribed: Arc<Subscribed>,
    /// Only the handle that opened the database has them.
    sqlite_files: Option<SqliteFiles>,
}

impl Store {
    pub(super) fn new(pools: Pools, sqlite_files: Option<SqliteFiles>) -> Store {
        Store(Arc::new(Shared {
            batched_reads: BatchedReads::new(pools.clone()),
            batched_writes: BatchedWrites::new(pools.clone()),
            pools,
            clock: Arc::new(Clock::new()),
            damage_log: Arc::default(),
            subscribed: Arc::default(),
            sqlite_files,
        }))
    }

    fn with_pools(&self, pools: Pools) -> Store {
        Store(Arc::new(Shared {
            batched_reads: BatchedReads::new(pools.clone()),
            batched_writes: BatchedWrites::new(pools.clone()),
            pools,
            clock: self.0.clock.clone(),
            damage_log: self.0.damage_log.clone(),
            subscribed: self.0.subscribed.clone(),
            sqlite_files: None,
        }))
    }

    /// A handle to the same database, whose statements never queue behind those of other handles.
    pub(in crate::store) fn for_journal(&self) -> Store {
        self.with_pools(self.0.pools.for_journal())
    }

    /// A handle with connections of its own, for the short statements that a game waits for: a token, a room, or what
    /// is due. On SQLite it shares the one writer.
    pub(crate) fn for_play(&self) -> Store {
        self.with_pools(self.0.pools.for_play())
    }

    /// The server's time, on which all nodes agree.
    pub(crate) fn now(&self) -> Millis {
        self.0.clock.now()
    }

    /// Turns the server's time into dates, and back.
    pub(crate) fn calendar(&self) -> Arc<Calendar> {
        self.0.clock.calendar()
    }

    pub(in crate::store) fn clock(&self) -> &Clock {
        &self.0.clock
    }

    /// Whether other servers may be appending to the same rooms.
    pub(crate) fn is_shared(&self) -> bool {
        self.postgres().is_some()
    }

    /// For statements that only Postgres can run. None on SQLite.
    pub(in crate::store) fn postgres(&self) -> Option<&PgPool> {
        match &self.0.pools {
            Pools::Sqlite { .. } => None,
            Pools::Postgres { pool, .. } => Some(pool),
        }
    }

    pub(super) fn sqlite_files(&self) -> Option<&SqliteFiles> {
        self.0.sqlite_files.as_ref()
    }

    pub(super) fn pools(&self) -> &Pools {
        &self.0.pools
    }

    pub(in crate::store) fn batched_reads(&self) -> &Arc<BatchedReads> {
        &self.0.batched_reads
    }

    pub(in crate::store) fn batched_writes(&self) -> &Arc<BatchedWrites> {
        &self.0.batched_writes
    }

    pub(crate) fn damage_log(&self) -> &DamageLog {
        &self.0.damage_log
    }

    pub(in crate::store) fn subscribed(&self) -> &Subscribed {
        &self.0.subscribed
    }

    pub(crate) fn begin(&self) -> Pending<'_, Tx> {
        self.0.pools.begin().boxed()
    }

    /// A transaction that only reads, and sees one moment of the database throughout. It holds up no writer.
    pub(in crate::store) fn begin_read(&self) -> Pending<'_, Tx> {
        self.0.pools.begin_read().boxed()
    }

    /// Runs a statement that only reads.
    pub(in crate::store) fn fetch(&self, sql: Sql) -> Pending<'_, Vec<Row>> {
        self.0.pools.fetch(sql).boxed()
    }

    /// Runs a statement that writes, as a transaction of its own. Returns the number of rows changed.
    pub(in crate::store) fn execute(&self, sql: Sql) -> Pending<'_, u64> {
        self.0.pools.execute(sql).boxed()
    }

    /// On SQLite this checkpoints the write-ahead log, so that the file alone is the whole database.
    pub(crate) async fn close(&self) {
        self.0.pools.close().await;
        // Now, since a task that is still ending may hold another handle.
        if let Some(lock) = self.sqlite_files().and_then(|files| files.lock.as_ref()) {
            lock.release();
        }
    }
}
