//! Whether the machine has the disk space and the memory for a table.

use std::{hint::black_box, path::Path};

use anyhow::ensure;

use crate::support::memory::available_memory;

const MB: u64 = 1_000_000;
/// The database may be on the same disk.
const DISK_MARGIN: u64 = 500 * MB;
const MEMORY_MARGIN: u64 = 64 * MB;
/// Computing a table takes up to this many times its length.
const PEAK: usize = 3;

pub(super) fn check_disk_and_memory(dir: &Path, length: usize) -> anyhow::Result<()> {
    // Some network drives give no figures.
    if let Some(disk) = fs4::statvfs(dir).ok().filter(|disk| disk.total_space() > 0) {
        let needed = (length as u64 + DISK_MARGIN).div_ceil(MB);
        let free = disk.available_space() / MB;
        ensure!(free >= needed, "it needs {needed} MB free on the disk of {}, which has {free} MB", dir.display());
    }
    let peak = length.saturating_mul(PEAK);
    let needed = (peak as u64 + MEMORY_MARGIN).div_ceil(MB);
    if let Some(free) = available_memory().map(|bytes| bytes / MB) {
        ensure!(free >= needed, "it needs {needed} MB of memory, and {free} MB is free");
    }
    // An allocation that is refused during the build would abort the process.
    let mut trial = Vec::<u8>::new();
    ensure!(trial.try_reserve_exact(peak).is_ok(), "it needs {needed} MB of memory, which the system refuses");
    black_box(trial);
    Ok(())
}
