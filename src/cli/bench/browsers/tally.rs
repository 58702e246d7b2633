//! What became of each kind of request.

use std::{collections::BTreeMap, time::Duration};

use hdrhistogram::Histogram;
use parking_lot::Mutex;

use crate::cli::bench::{
    metrics::new_histogram,
    request_kind::Kind,
    summary::{Latency, Requests},
};

/// The server's answer was no, for this reason. Any other error is a failure.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Refusal(pub String);

/// A refusal or a failure that is in the tally. Whoever gets it gives up what they were doing.
pub(super) struct Counted;

#[derive(Default)]
struct Entry {
    requests: Requests,
    /// In microseconds.
    waits: Option<Histogram<u64>>,
}

impl Entry {
    fn record(&mut self, wait: Duration) {
        self.waits.get_or_insert_with(new_histogram).saturating_record(wait.as_micros() as u64);
    }
}

#[derive(Default)]
pub(super) struct Tally(Mutex<BTreeMap<Kind, Entry>>);

impl Tally {
    fn update(&self, kind: Kind, change: impl FnOnce(&mut Entry)) {
        change(self.0.lock().entry(kind).or_default());
    }

    pub(super) fn answered(&self, kind: Kind, wait: Duration) {
        self.update(kind, |entry| {
            entry.requests.answered += 1;
            entry.record(wait);
        });
    }

    /// The wait counts as latency, or the slowest requests would be missing from it.
    pub(super) fn unanswered(&self, kind: Kind, wait: Duration) {
        self.update(kind, |entry| {
            entry.requests.unanswered += 1;
            entry.record(wait);
        });
    }

    pub(super) fn fault(&self, kind: Kind, error: &anyhow::Error) -> Counted {
        self.update(kind, |Entry { requests, .. }| {
            let count = if error.is::<Refusal>() { &mut requests.refused } else { &mut requests.failed };
            *count += 1;
            requests.first_fault.get_or_insert_with(|| format!("{error:#}"));
        });
        Counted
    }

    /// Forgets the answers. The faults stay: one on arrival matters too.
    pub(super) fn restart(&self) {
        for entry in self.0.lock().values_mut() {
            entry.requests.answered = 0;
            entry.waits = None;
        }
    }

    /// For the end of a line of progress.
    pub(super) fn progress(&self) -> String {
        let entries = self.0.lock();
        let faults: u64 = entries.values().map(|entry| entry.requests.faults()).sum();
        let have_run = entries.values().filter(|entry| entry.requests.has_run()).count();
        format!("  {faults} faults so far  {} kinds yet to run", Kind::ALL.len() - have_run)
    }

    /// Every kind, whether or not it has run.
    pub(super) fn report(&self) -> BTreeMap<Kind, Requests> {
        let entries = self.0.lock();
        let report =
            |entry: &Entry| Requests { latency_ms: entry.waits.as_ref().map(Latency::of), ..entry.requests.clone() };
        Kind::ALL.into_iter().map(|(kind, _)| (kind, entries.get(&kind).map(report).unwrap_or_default())).collect()
    }
}
