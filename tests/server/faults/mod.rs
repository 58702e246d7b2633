//! Seeded faults against real processes. `MELONPIT_TEST_SEED` picks another seed, and `MELONPIT_TEST_LONG=1` runs the
//! long forms.

mod crashes;
mod crowd;
mod damage;
mod databases;
mod heavy_reads;
mod leaks;
#[cfg(unix)]
mod lost_files;
#[cfg(unix)]
mod nats;
#[cfg(unix)]
mod nodes;
#[cfg(target_os = "linux")]
mod open_files;
mod pgbouncer;
mod races;
mod readers;
mod repairs;
mod rewinds;
#[cfg_attr(windows, allow(dead_code, reason = "the tests of several nodes send signals"))]
mod services;
mod settings;
mod table_builds;
mod tables;
mod time;
mod warnings;
#[cfg(unix)]
mod zeroed_pages;

use rand::{SeedableRng, rngs::StdRng};

fn seeded(stream: u64) -> StdRng {
    let seed: u64 = std::env::var("MELONPIT_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    StdRng::seed_from_u64(seed << 32 | stream)
}

fn short_or_long(short: usize, long: usize) -> usize {
    if std::env::var_os("MELONPIT_TEST_LONG").is_some() { long } else { short }
}
