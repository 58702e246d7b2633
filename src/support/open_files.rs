//! Shares out the process's open files, so that connections never take those that the database needs.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use crate::wire::{Code, Problem};

/// With fewer open files than this, the limit is likelier than the machine to be what caps the players.
pub(crate) const ENOUGH_FILES: u64 = 20_000;
/// An eighth of the limit is kept back, within these bounds: for Postgres, NATS, name lookups and temporary files.
const FEWEST_KEPT_BACK: u64 = 24;
const MOST_KEPT_BACK: u64 = 256;

pub(crate) struct OpenFiles {
    open_at_start: u64,
    connections: Arc<AtomicU64>,
    /// As of the last connection that came.
    most_connections: AtomicU64,
    refusals: Arc<AtomicU64>,
    has_warned: AtomicBool,
}

/// One connection's place in the count. It must live as long as the connection's descriptor.
pub(crate) struct FileSlot {
    count: Arc<AtomicU64>,
    is_refused: bool,
}

impl OpenFiles {
    /// Call it once the database and the ports are open.
    pub(crate) fn count() -> OpenFiles {
        OpenFiles {
            open_at_start: std::fs::read_dir("/dev/fd").map_or(0, |files| files.count() as u64),
            connections: Arc::default(),
            most_connections: AtomicU64::new(u64::MAX),
            refusals: Arc::default(),
            has_warned: AtomicBool::new(false),
        }
    }

    /// A slot for a connection that was just accepted. None if there is not even a file for telling it so.
    pub(crate) fn admit(&self) -> Option<FileSlot> {
        // Read each time, because a host may raise it while the server runs.
        let limit = open_file_limit().unwrap_or(u64::MAX);
        let kept_back = (limit / 8).clamp(FEWEST_KEPT_BACK, MOST_KEPT_BACK);
        let most_connections = limit.saturating_sub(self.open_at_start + kept_back);
        self.most_connections.store(most_connections, Relaxed);
        if add_one_below(&self.connections, most_connections) {
            return Some(FileSlot { count: self.connections.clone(), is_refused: false });
        }
        if !self.has_warned.swap(true, Relaxed) {
            tracing::warn!(
                "refusing connections: the open-file limit of {limit} leaves room for {most_connections}; raise it \
                 with `ulimit -n` or LimitNOFILE"
            );
        }
        add_one_below(&self.refusals, kept_back / 4)
            .then(|| FileSlot { count: self.refusals.clone(), is_refused: true })
    }

    /// Whether nine in ten are taken. A connection that only waits for another request should then make room.
    pub(crate) fn are_scarce(&self) -> bool {
        self.connections.load(Relaxed) >= self.most_connections.load(Relaxed) / 10 * 9
    }
}

fn add_one_below(count: &AtomicU64, limit: u64) -> bool {
    count.try_update(Relaxed, Relaxed, |count| (count < limit).then_some(count + 1)).is_ok()
}

impl FileSlot {
    /// An error for a connection that may stay only long enough to be told it.
    pub(crate) fn check(&self) -> Result<(), Problem> {
        if self.is_refused {
            return Err(Code::Unavailable.because("the server has too many connections: try again in a moment"));
        }
        Ok(())
    }
}

impl Drop for FileSlot {
    fn drop(&mut self) {
        self.count.fetch_sub(1, Relaxed);
    }
}

/// None if there is no limit.
#[cfg(unix)]
pub(crate) fn open_file_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::Nofile).current
}

#[cfg(not(unix))]
pub(crate) fn open_file_limit() -> Option<u64> {
    None
}
