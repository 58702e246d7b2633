//! What `/metrics` shows. No label ever holds an id or anything that a caller chose.

use std::{sync::Arc, time::Duration};

use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Metric, Registry},
};

use super::incidents::Incidents;

#[derive(Clone)]
pub(crate) struct Metrics {
    registry: Arc<Registry>,
    /// These show on the admin page instead.
    pub incidents: Arc<Incidents>,
    pub moves: Counter,
    pub games_finished: Counter,
    events: Counter,
    commit_seconds: Histogram,
    pub failed_commits: Counter,
    pub rewound_rooms: Counter,
    pub responses: Family<[(&'static str, u16); 1], Counter>,
    pub rate_limited: Counter,
    pub slow_sockets: Counter,
    pub pushes_sent: Counter,
    pub pushes_failed: Counter,
    pub certificate_expiry: Gauge,
    pub backups: BackupMetrics,
    pub table_builds: TableBuildMetrics,
    pub analysis_searches: Counter,
    pub sockets: Gauge,
    pub rooms_in_memory: Gauge,
    pub tasks: Gauge,
    pub commands_waiting: Gauge,
    pub bus_connected: Gauge,
}

#[derive(Clone)]
pub(crate) struct BackupMetrics {
    pub taken: Counter,
    pub failed: Counter,
    pub is_failing: Gauge,
    pub newest_at: Gauge,
}

#[derive(Clone)]
pub(crate) struct TableBuildMetrics {
    pub built: Counter,
    pub failed: Counter,
    pub is_running: Gauge,
}

fn add<M: Metric + Clone>(registry: &mut Registry, metric: M, name: &str, help: &str) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub(crate) fn new(damaged_reads: Counter) -> Metrics {
        let mut registry = Registry::with_prefix("melonpit");
        let r = &mut registry;
        add(r, damaged_reads, "damaged_reads", "Times that a room was found damaged");
        let commit_seconds = Histogram::new(exponential_buckets(0.000_25, 2.0, 16));
        Metrics {
            incidents: Arc::default(),
            moves: add(r, Counter::default(), "moves", "Moves stored by this node"),
            games_finished: add(r, Counter::default(), "games_finished", "Results stored by this node"),
            events: add(r, Counter::default(), "committed_events", "Events that went into commits"),
            commit_seconds: add(r, commit_seconds, "commit_seconds", "How long each commit of events took"),
            failed_commits: add(r, Counter::default(), "failed_commits", "Commits that had to be tried again"),
            rewound_rooms: add(r, Counter::default(), "rewound_rooms", "Rooms whose last events the database lost"),
            responses: add(r, Family::default(), "http_responses", "HTTP answers, by status"),
            rate_limited: add(r, Counter::default(), "rate_limited", "Requests and frames refused by a limit"),
            slow_sockets: add(r, Counter::default(), "slow_sockets", "Sockets closed for not reading or answering"),
            pushes_sent: add(r, Counter::default(), "pushes_sent", "Pushes that a push service accepted"),
            pushes_failed: add(r, Counter::default(), "pushes_failed", "Attempts to send a push that failed"),
            certificate_expiry: add(r, Gauge::default(), "certificate_expiry_timestamp_seconds", "0 if there is none"),
            backups: BackupMetrics {
                taken: add(r, Counter::default(), "backups_taken", "Backups that this node has taken and kept"),
                failed: add(r, Counter::default(), "backups_failed", "Attempts at such a backup that failed"),
                is_failing: add(r, Gauge::default(), "backups_failing", "1 while the latest attempt has failed"),
                newest_at: add(r, Gauge::default(), "last_backup_timestamp_seconds", "When the newest was taken"),
            },
            table_builds: TableBuildMetrics {
                built: add(r, Counter::default(), "tables_built", "Solver's tables that this node has built"),
                failed: add(r, Counter::default(), "table_builds_failed", "Attempts at such a table that failed"),
                is_running: add(r, Gauge::default(), "table_builds_running", "1 while a table is on its way"),
            },
            analysis_searches: add(r, Counter::default(), "analysis_searches", "Analyses that were not in the cache"),
            sockets: add(r, Gauge::default(), "sockets", "Open WebSockets"),
            rooms_in_memory: add(r, Gauge::default(), "rooms_in_memory", "Rooms held in memory"),
            tasks: add(r, Gauge::default(), "tasks", "Live asynchronous tasks"),
            commands_waiting: add(r, Gauge::default(), "commands_waiting", "Commands lately waiting at once"),
            bus_connected: add(r, Gauge::default(), "bus_connected", "1 while messages get through NATS"),
            registry: Arc::new(registry),
        }
    }

    pub(crate) fn count_commit(&self, events: usize, took: Duration) {
        self.events.inc_by(events as u64);
        self.commit_seconds.observe(took.as_secs_f64());
    }

    pub(crate) fn encode(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).expect("a String takes any text");
        text
    }
}
