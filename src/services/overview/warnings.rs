//! What is wrong. Each node knows its own faults, and stores them for the other nodes to show.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use super::Overview;
use crate::{
    support::{
        open_files::{ENOUGH_FILES, open_file_limit},
        time::{Millis, SECOND},
    },
    wire::{Occurrences, Problem, Warning, WarningCode},
};

const SHARE_EVERY: Duration = Duration::from_secs(2);
const SHARED_FOR: Millis = 30 * SECOND;
/// A larger database needs its own size, for the copy that is made before an upgrade.
const ENOUGH_FREE_BYTES: u64 = 1_000_000_000;

fn lasting<const N: usize>(code: WarningCode, values: [(&str, u64); N]) -> Warning {
    Warning { code, happened: None, values: values.map(|(name, value)| (name.to_owned(), value.to_string())).into() }
}

/// One for each code, in the codes' order, with the values of the latest.
fn merged(mut warnings: Vec<Warning>) -> Vec<Warning> {
    warnings.sort_by_key(|warning| warning.happened.map(|happened| happened.last_at));
    let mut by_code = BTreeMap::<WarningCode, Warning>::new();
    for mut warning in warnings {
        let earlier = by_code.remove(&warning.code).and_then(|earlier| earlier.happened);
        if let Some((happened, earlier)) = warning.happened.as_mut().zip(earlier) {
            happened.count += earlier.count;
        }
        by_code.insert(warning.code, warning);
    }
    by_code.into_values().collect()
}

impl Overview {
    pub(super) async fn warnings(&self, database_bytes: u64, free_bytes: Option<u64>) -> Result<Vec<Warning>, Problem> {
        let mut warnings = self.own_warnings();
        if let Some(free) = free_bytes.filter(|free| *free < database_bytes.max(ENOUGH_FREE_BYTES)) {
            warnings.push(lasting(WarningCode::LowDisk, [("free_bytes", free)]));
        }
        if self.store.is_shared() {
            warnings.extend(self.store.warnings_elsewhere(self.node).await?);
        }
        Ok(merged(warnings))
    }

    pub(super) async fn keep_sharing_warnings(self: Arc<Self>) {
        let mut may_have_stored_some = false;
        loop {
            tokio::time::sleep(SHARE_EVERY).await;
            let warnings = self.own_warnings();
            if may_have_stored_some || !warnings.is_empty() {
                // The journal reports a database that is down.
                let stored = self.store.set_node_warnings(self.node, &warnings, self.store.now() + SHARED_FOR).await;
                may_have_stored_some = stored.is_err() || !warnings.is_empty();
            }
        }
    }

    fn own_warnings(&self) -> Vec<Warning> {
        let mut warnings = self.recent_incidents();
        if self.bus.exists() && !self.bus.is_connected() {
            warnings.push(lasting(WarningCode::NatsDown, []));
        }
        if let Some(limit @ ..ENOUGH_FILES) = open_file_limit() {
            let values = [("limit", limit), ("wanted", ENOUGH_FILES)];
            warnings.push(lasting(WarningCode::LowOpenFileLimit, values));
        }
        warnings
    }

    fn recent_incidents(&self) -> Vec<Warning> {
        // Each has the name of the value that holds its subject.
        let incidents = [
            (WarningCode::FailedCommits, &self.incidents.failed_commits, None),
            (WarningCode::DamagedRooms, &self.store.damage_log().incident, None),
            (WarningCode::RewoundRooms, &self.incidents.rewound_rooms, None),
            (WarningCode::LoadShedding, &self.incidents.shed_rooms, None),
            (WarningCode::FailedPushes, &self.incidents.failed_pushes, Some("service")),
            (WarningCode::UntrustedProxy, &self.incidents.untrusted_proxy, Some("address")),
            (WarningCode::FailedTableBuilds, &self.incidents.failed_table_builds, Some("cause")),
        ];
        let warnings = incidents.into_iter().filter_map(|(code, incident, subject_name)| {
            let recent = incident.recent(Instant::now())?;
            let last_at = self.store.now() - recent.last.elapsed().as_millis() as Millis;
            let happened = Occurrences { count: recent.count, last_at: self.store.calendar().timestamp(last_at) };
            let subject = subject_name.map(str::to_owned).zip(recent.subject);
            Some(Warning { code, happened: Some(happened), values: subject.into_iter().collect() })
        });
        warnings.collect()
    }
}
