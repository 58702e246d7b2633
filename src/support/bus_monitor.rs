//! Finds out whether messages really get through NATS, and logs why they don't.
//!
//! An open connection proves little, since NATS may deny a subject. So a second connection publishes a probe on each
//! subject, and the node's own subscriptions must hear it. NATS never echoes a message to the connection that sent it.

use std::{
    collections::{BTreeMap, HashSet},
    time::Duration,
};

use async_nats::{Client, Message, connection::State};
use parking_lot::Mutex;
use tokio::time::{Instant, sleep, timeout};

const PROBE_EVERY: Duration = Duration::from_millis(500);
/// A subject works for this long after its probe was heard.
const PROBE_VALID_FOR: Duration = Duration::from_secs(3);
const DIAGNOSE_EVERY: Duration = Duration::from_secs(5);
/// The most lines for one failure, however long it lasts.
const MOST_CAUSES: usize = 32;

pub(super) struct Monitor {
    /// It is no JSON, so every node skips it as a hint.
    probe: String,
    /// When each subject's probe was last heard.
    heard_at: Mutex<BTreeMap<String, Option<Instant>>>,
    /// Those logged since messages last began to get through.
    causes: Mutex<HashSet<String>>,
}

pub(super) fn is_open(client: &Client) -> bool {
    client.connection_state() == State::Connected
}

impl Monitor {
    pub(super) fn new() -> Monitor {
        let probe = format!("probe {}", rand::random::<u64>());
        Monitor { probe, heard_at: Mutex::default(), causes: Mutex::default() }
    }

    pub(super) fn add_subject(&self, subject: String) {
        self.heard_at.lock().insert(subject, None);
    }

    pub(super) fn hear(&self, message: &Message) {
        if message.payload == self.probe.as_bytes() {
            self.heard_at.lock().insert(message.subject.to_string(), Some(Instant::now()));
        }
    }

    pub(super) fn gets_through(&self, client: &Client) -> bool {
        is_open(client) && !self.heard_at.lock().is_empty() && self.silent_subjects().is_empty()
    }

    fn silent_subjects(&self) -> Vec<String> {
        let heard_at = self.heard_at.lock();
        let silent = heard_at.iter().filter(|(_, at)| at.is_none_or(|at| at.elapsed() > PROBE_VALID_FOR));
        silent.map(|(subject, _)| subject.clone()).collect()
    }

    pub(super) fn warn_once(&self, cause: String) {
        let mut causes = self.causes.lock();
        if causes.len() < MOST_CAUSES && causes.insert(cause.clone()) {
            tracing::warn!("{cause}; games go on, but other nodes' moves come later");
        }
    }

    /// Never returns. `try_to_connect` gives the cause if a new connection fails, which a client that retries hides.
    pub(super) async fn run<F>(&self, client: &Client, prober: &Client, try_to_connect: impl Fn() -> F)
    where
        F: Future<Output = Result<(), String>>,
    {
        let mut was_working = false;
        let mut next_diagnosis = Instant::now();
        let mut closed_at = Instant::now();
        loop {
            timeout(PROBE_EVERY, self.send_probes(prober)).await.ok();
            sleep(PROBE_EVERY).await;
            let is_working = self.gets_through(client);
            if is_working && !was_working {
                self.causes.lock().clear();
                tracing::info!("connected to NATS");
            }
            was_working = is_working;
            let are_open = is_open(client) && is_open(prober);
            if !are_open {
                closed_at = Instant::now();
            }
            if is_working || Instant::now() < next_diagnosis {
                continue;
            }
            if !are_open {
                if let Err(cause) = try_to_connect().await {
                    self.warn_once(cause);
                }
                next_diagnosis = Instant::now() + DIAGNOSE_EVERY;
            } else if closed_at.elapsed() > PROBE_VALID_FOR {
                self.warn_once(format!("NATS delivers nothing on {}", self.silent_subjects().join(", ")));
                // NATS forgets a subscription that it has denied. A new connection asks for it again.
                timeout(PROBE_EVERY, client.force_reconnect()).await.ok();
                next_diagnosis = Instant::now() + DIAGNOSE_EVERY;
            }
        }
    }

    async fn send_probes(&self, prober: &Client) {
        let subjects = Vec::from_iter(self.heard_at.lock().keys().cloned());
        for subject in subjects.into_iter().filter(|_| is_open(prober)) {
            prober.publish(subject, self.probe.clone().into()).await.ok();
        }
    }
}
