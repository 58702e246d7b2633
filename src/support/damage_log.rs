//! Tells the host of stored data that can't be read: each piece is named in the log, and each failed read is counted.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;

use super::incidents::Incident;

const REPEAT_AFTER: Duration = Duration::from_secs(3600);
/// The most lines within `REPEAT_AFTER`.
const MOST_LINES: usize = 1000;

#[derive(Default)]
pub(crate) struct DamageLog {
    pub reads: Counter,
    pub incident: Incident,
    /// When the first of these lines was logged.
    logged: Mutex<Option<(Instant, HashSet<String>)>>,
}

impl DamageLog {
    pub(crate) fn report(&self, damage: &impl ToString) {
        self.reads.inc();
        self.incident.record();
        let line = damage.to_string();
        if self.is_due(&line, Instant::now()) {
            tracing::error!("{line}; `melonpit check` lists all the damage");
        }
    }

    fn is_due(&self, line: &str, now: Instant) -> bool {
        let mut logged = self.logged.lock();
        logged.take_if(|(since, _)| now >= *since + REPEAT_AFTER);
        let (_, lines) = logged.get_or_insert_with(|| (now, HashSet::new()));
        lines.len() < MOST_LINES && lines.insert(line.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_few_and_repeated_only_after_an_hour() {
        let log = DamageLog::default();
        let now = Instant::now();
        assert!(log.is_due("room 0", now));
        assert!(!log.is_due("room 0", now + REPEAT_AFTER / 2));
        let others = (1..2 * MOST_LINES).filter(|room| log.is_due(&format!("room {room}"), now));
        assert_eq!(others.count(), MOST_LINES - 1);
        assert!(log.is_due("room 0", now + REPEAT_AFTER));
    }
}
