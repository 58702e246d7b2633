//! Connections, statements and upkeep, for both databases. Nothing here names a feature's tables.

mod backup;
mod batched_deletes;
mod batched_reads;
mod batched_writes;
mod bulk;
mod catalogue;
mod checkpoint;
mod clock;
mod clock_sync;
mod copy;
mod damaged_pages;
mod disk_use;
mod encoding;
mod error;
mod files;
mod handle;
mod location;
mod lock_file;
mod migrations;
mod open;
mod pools;
mod postgres;
mod rescue;
mod row;
mod sql;
mod sqlite;
mod sqlite_format;
mod sqlite_indexes;
mod subscribed;
mod tx;

pub(crate) use self::{
    backup::{Draft, Restore},
    copy::CopyProgress,
    damaged_pages::Damaged,
    error::{StoreError, database_is_down},
    handle::Store,
    sqlite::Role,
    tx::Tx,
};
pub(super) use self::{
    batched_deletes::BatchedDelete,
    batched_reads::{BatchedQuery, Key},
    bulk::{Bulk, execute_as_one},
    clock::{ClockReading, ClockVerdict, MAX_HEARTBEAT_GAP},
    encoding::{name_of, to_json},
    error::with_timeout,
    row::Row,
    sql::{Sql, Value, sql},
};
