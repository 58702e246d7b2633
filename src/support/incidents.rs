//! The bad things that have lately happened on this node, for the admin page.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

const REMEMBERED_FOR: Duration = Duration::from_secs(24 * 3600);

#[derive(Default)]
pub(crate) struct Incidents {
    pub failed_commits: Incident,
    pub rewound_rooms: Incident,
    pub shed_rooms: Incident,
    /// About a push service.
    pub failed_pushes: Incident,
    /// About the proxy's address.
    pub untrusted_proxy: Incident,
    /// About the table, and why it failed.
    pub failed_table_builds: Incident,
}

/// One kind of bad thing, which may happen many times.
#[derive(Default)]
pub(crate) struct Incident(Mutex<Option<Recent>>);

#[derive(Clone)]
pub(crate) struct Recent {
    pub count: u64,
    pub last: Instant,
    /// What the last one was about.
    pub subject: Option<String>,
}

impl Recent {
    fn is_remembered(&self, now: Instant) -> bool {
        now < self.last + REMEMBERED_FOR
    }
}

impl Incident {
    pub(crate) fn record(&self) {
        self.record_at(None, Instant::now());
    }

    pub(crate) fn record_about(&self, subject: impl ToString) {
        self.record_at(Some(subject.to_string()), Instant::now());
    }

    /// None if it has not happened for a day.
    pub(crate) fn recent(&self, now: Instant) -> Option<Recent> {
        self.0.lock().clone().filter(|recent| recent.is_remembered(now))
    }

    fn record_at(&self, subject: Option<String>, now: Instant) {
        let mut recent = self.0.lock();
        let before = recent.take().filter(|recent| recent.is_remembered(now)).map_or(0, |recent| recent.count);
        *recent = Some(Recent { count: before + 1, last: now, subject });
    }
}
