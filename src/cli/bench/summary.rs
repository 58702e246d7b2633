//! The result of a run, as text or JSON.

use std::{collections::BTreeMap, fmt};

use hdrhistogram::Histogram;
use serde::Serialize;

use super::request_kind::Kind;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Timing {
    /// From when a move was due until the opponent saw it.
    Move,
    /// The same, in the game that has spectators.
    WatchedMove,
    /// From when a move was due until a spectator saw it.
    Spectator,
    /// From asking for a room until both players had their seats.
    Opening,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Count {
    FinishedGames,
    /// Refused with `rate_limited`.
    RefusedRooms,
    /// Not opened, because the server was unreachable.
    FailedRooms,
    RefusedSpectators,
    /// Answered with `unavailable` or `rate_limited`, and sent again.
    DelayedMoves,
    /// More than a slot behind when the run ended.
    StalledGames,
    FullHandshakes,
    ResumedHandshakes,
}

#[derive(Serialize)]
pub(super) struct Summary {
    pub duration_s: f64,
    pub offered_per_s: f64,
    pub played_per_s: f64,
    pub latency_ms: BTreeMap<Timing, Latency>,
    /// Those that are zero are left out.
    pub counts: BTreeMap<Count, u64>,
    pub outages: Vec<Outage>,
    /// The CPU that this program used, in cores. None on Windows.
    pub generator_cores: Option<f64>,
    /// With `--browsers`, every kind.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub requests: BTreeMap<Kind, Requests>,
}

/// The requests of one kind.
#[derive(Clone, Default, Serialize)]
pub(super) struct Requests {
    pub answered: u64,
    pub refused: u64,
    pub failed: u64,
    /// Given up, or long overdue when the run ended.
    pub unanswered: u64,
    /// Of the answered and the unanswered.
    pub latency_ms: Option<Latency>,
    /// The cause of the first that was refused or failed.
    pub first_fault: Option<String>,
}

impl Requests {
    pub(super) fn faults(&self) -> u64 {
        self.refused + self.failed + self.unanswered
    }

    pub(super) fn has_run(&self) -> bool {
        self.answered + self.faults() > 0
    }
}

#[derive(Clone, Serialize)]
pub(super) struct Latency {
    samples: u64,
    p50: f64,
    p90: f64,
    p99: f64,
    p999: f64,
    max: f64,
}

impl Latency {
    pub(super) fn of(microseconds: &Histogram<u64>) -> Latency {
        let [p50, p90, p99, p999, max] =
            [0.5, 0.9, 0.99, 0.999, 1.0].map(|quantile| microseconds.value_at_quantile(quantile) as f64 / 1000.0);
        Latency { samples: microseconds.len(), p50, p90, p99, p999, max }
    }
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Outage {
    /// The most who were offline at once.
    pub players: u32,
    /// None if some were still offline when the run ended.
    pub back_after_s: Option<f64>,
}

impl fmt::Display for Latency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Latency { p50, p90, p99, p999, max, .. } = self;
        write!(f, "p50 {p50:.1}  p90 {p90:.1}  p99 {p99:.1}  p99.9 {p999:.1}  max {max:.1} ms")
    }
}

impl fmt::Display for Requests {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.has_run() {
            return write!(f, " NEVER RAN");
        }
        let Requests { answered, refused, failed, unanswered, .. } = self;
        write!(f, "{answered:>10}{refused:>9}{failed:>8}{unanswered:>12}")?;
        if let Some(Latency { p50, p99, max, .. }) = &self.latency_ms {
            write!(f, "{p50:>9.1}{p99:>9.1}{max:>9.1}")?;
        }
        self.first_fault.iter().try_for_each(|cause| write!(f, "  FIRST FAULT: {cause}"))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Summary { duration_s, offered_per_s, played_per_s, .. } = self;
        write!(f, "Over {duration_s:.0} s: {offered_per_s:.0} moves a second offered, {played_per_s:.0} played")?;
        for (timing, latency) in &self.latency_ms {
            let label = match timing {
                Timing::Move => "Move to opponent",
                Timing::WatchedMove => "In the watched game",
                Timing::Spectator => "Move to spectator",
                Timing::Opening => "Opening a room",
            };
            write!(f, "\n{label:<20} {latency}  ({} samples)", latency.samples)?;
        }
        for (count, number) in &self.counts {
            let label = match count {
                Count::FinishedGames => "Finished games",
                Count::RefusedRooms => "Refused rooms",
                Count::FailedRooms => "Failed rooms",
                Count::RefusedSpectators => "Refused spectators",
                Count::DelayedMoves => "Delayed moves",
                Count::StalledGames => "Stalled games",
                Count::FullHandshakes => "Full handshakes",
                Count::ResumedHandshakes => "Resumed handshakes",
            };
            write!(f, "\n{label:<20} {number}")?;
        }
        if let Some(cores) = self.generator_cores {
            write!(f, "\n{:<20} {cores:.2} cores", "Generator's CPU")?;
        }
        if !self.requests.is_empty() {
            write!(f, "\n\n{:<21}  Answered  Refused  Failed  Unanswered      p50      p99   max ms", "Request")?;
        }
        for (kind, label) in Kind::ALL {
            self.requests.get(&kind).map_or(Ok(()), |requests| write!(f, "\n{label:<21}{requests}"))?;
        }
        self.outages.iter().try_for_each(|Outage { players, back_after_s }| match back_after_s {
            Some(seconds) => write!(f, "\n{players} players were dropped, and all were back after {seconds:.1} s"),
            None => write!(f, "\n{players} players were dropped, and not all came back"),
        })
    }
}
