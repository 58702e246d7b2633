//! Small tools that several layers share.

pub(crate) mod background;
pub(crate) mod bus;
mod bus_monitor;
pub(crate) mod crowd_thread;
pub(crate) mod damage_log;
pub(crate) mod files;
pub(crate) mod gzip;
pub(crate) mod heavy_reads;
pub(crate) mod id;
pub(crate) mod incidents;
pub(crate) mod json_diff;
pub(crate) mod keyed_lock;
pub(crate) mod limiter;
pub(crate) mod memory;
pub(crate) mod metrics;
pub(crate) mod net;
pub(crate) mod open_files;
pub(crate) mod paging;
pub(crate) mod text;
pub(crate) mod time;
pub(crate) mod tls;
pub(crate) mod worker_pool;
