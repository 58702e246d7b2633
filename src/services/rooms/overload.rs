//! Load shedding: whether the server has more commands than it can carry, and so should open no more rooms.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use crate::support::time::Millis;

/// Past both of these, on average, new rooms would only slow the games that are running. Neither is enough alone: a
/// slow disk keeps a small class waiting long, and a large machine has many waiting briefly.
const MOST_WAITING: u64 = 500;
const LONGEST_WAIT_MS: u64 = 50;
const MEASURE_EVERY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Overload {
    /// The commands that have ended since the last measurement, and their waits added up.
    commands: AtomicU64,
    waited_ms: AtomicU64,
    averages: Mutex<MovingAverages>,
}

/// Each measurement weighs as much as all before it.
#[derive(Default)]
struct MovingAverages {
    commands_waiting: u64,
    wait_ms: u64,
}

impl Overload {
    pub(super) fn count_command(&self, wait: Millis) {
        self.commands.fetch_add(1, Relaxed);
        self.waited_ms.fetch_add(wait.max(0) as u64, Relaxed);
    }

    /// How many commands have lately been waiting at once.
    pub(super) fn commands_waiting(&self) -> u64 {
        self.averages.lock().commands_waiting
    }

    pub(super) fn is_overloaded(&self) -> bool {
        let averages = self.averages.lock();
        averages.commands_waiting > MOST_WAITING && averages.wait_ms > LONGEST_WAIT_MS
    }

    pub(super) async fn keep_measuring(&self) {
        loop {
            let began = Instant::now();
            sleep(MEASURE_EVERY).await;
            self.measure(began.elapsed());
        }
    }

    /// Takes in the commands that ended during this period.
    fn measure(&self, period: Duration) {
        let commands = self.commands.swap(0, Relaxed);
        let waited_ms = self.waited_ms.swap(0, Relaxed);
        // Little's law: the waits that ended, over the time in which they did.
        let commands_waiting = waited_ms / period.as_millis() as u64;
        let mut averages = self.averages.lock();
        averages.commands_waiting = averages.commands_waiting.midpoint(commands_waiting);
        averages.wait_ms = averages.wait_ms.midpoint(waited_ms / commands.max(1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether it is overloaded after each of so many seconds, with this many commands a second that wait this long.
    fn run(overload: &Overload, seconds: usize, commands: u32, wait: Millis) -> Vec<bool> {
        let one_second = |_| {
            (0..commands).for_each(|_| overload.count_command(wait));
            overload.measure(Duration::from_secs(1));
            overload.is_overloaded()
        };
        (0..seconds).map(one_second).collect()
    }

    #[test]
    fn a_long_queue_of_slow_commands_is_an_overload_until_it_drains() {
        let overload = Overload::default();
        assert_eq!(run(&overload, 3, 10_000, 80), [false, true, true]);
        assert_eq!(overload.commands_waiting(), 700);
        assert_eq!(run(&overload, 1, 0, 0), [false]);
    }

    #[test]
    fn a_slow_disk_under_a_small_class_is_no_overload() {
        assert_eq!(run(&Overload::default(), 8, 30, 3000), [false; 8]);
    }

    #[test]
    fn many_brief_waits_on_a_large_machine_are_no_overload() {
        let overload = Overload::default();
        assert_eq!(run(&overload, 8, 50_000, 20), [false; 8]);
        assert!(overload.commands_waiting() > MOST_WAITING);
    }

    #[test]
    fn a_clock_that_steps_back_counts_as_no_wait() {
        let overload = Overload::default();
        assert_eq!(run(&overload, 2, 1, -5000), [false; 2]);
        assert_eq!(overload.commands_waiting(), 0);
    }
}
