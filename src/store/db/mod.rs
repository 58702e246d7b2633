//! Connections, statements and upkeep, for both databases.

pub(super) mod batched_reads;
pub(super) mod bulk;
pub(super) mod checkpoint;
pub(super) mod copy;
pub(super) mod encoding;
pub(super) mod maintenance;
pub(super) mod open;
pub(super) mod sql;
