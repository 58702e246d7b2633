//! Collects a run's timings, counts and outages, and prints its progress.

use std::{collections::BTreeMap, time::Duration};

use hdrhistogram::Histogram;
use parking_lot::Mutex;
use tokio::{sync::Semaphore, time::Instant};

use super::summary::{Count, Latency, Outage, Summary, Timing};

/// For waits in microseconds, of up to an hour.
pub(super) fn new_histogram() -> Histogram<u64> {
    Histogram::new_with_max(3_600_000_000, 3).expect("these bounds are valid")
}

/// What this process has used so far.
#[cfg(unix)]
fn cpu_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into().ok()
}

#[cfg(not(unix))]
fn cpu_time() -> Option<Duration> {
    None
}

struct Period {
    began: Instant,
    cpu_before: Option<Duration>,
    /// In microseconds.
    timings: BTreeMap<Timing, Histogram<u64>>,
    counts: BTreeMap<Count, u64>,
}

impl Period {
    fn new() -> Period {
        Period { began: Instant::now(), cpu_before: cpu_time(), timings: BTreeMap::new(), counts: BTreeMap::new() }
    }

    fn latencies(&self) -> BTreeMap<Timing, Latency> {
        self.timings.iter().map(|(timing, histogram)| (*timing, Latency::of(histogram))).collect()
    }

    fn moves(&self) -> u64 {
        [Timing::Move, Timing::WatchedMove]
            .iter()
            .filter_map(|timing| self.timings.get(timing))
            .map(Histogram::len)
            .sum()
    }
}

struct Measurements {
    whole: Period,
    /// Since the last line of progress.
    recent: Period,
    playing: u32,
    offline: u32,
    /// When the present outage began, and the most players who were offline at once.
    outage: Option<(Instant, u32)>,
    outages: Vec<Outage>,
}

pub(super) struct Metrics {
    data: Mutex<Measurements>,
    arrivals: Semaphore,
}

/// Counts a game as playing, or a player as offline, until it is dropped.
pub(super) struct GaugeGuard<'a> {
    metrics: &'a Metrics,
    on_drop: fn(&mut Measurements),
}

/// The measurement as it stood when its time was up.
pub(super) struct RunEnd {
    elapsed: Duration,
    cpu: Option<Duration>,
    outages: Vec<Outage>,
}

impl Drop for GaugeGuard<'_> {
    fn drop(&mut self) {
        (self.on_drop)(&mut self.metrics.data.lock());
    }
}

impl Metrics {
    pub(super) fn new() -> Metrics {
        let data = Measurements {
            whole: Period::new(),
            recent: Period::new(),
            playing: 0,
            offline: 0,
            outage: None,
            outages: Vec::new(),
        };
        Metrics { data: Mutex::new(data), arrivals: Semaphore::new(0) }
    }

    pub(super) fn time(&self, timing: Timing, took: Duration) {
        let data = &mut *self.data.lock();
        for period in [&mut data.whole, &mut data.recent] {
            period.timings.entry(timing).or_insert_with(new_histogram).saturating_record(took.as_micros() as u64);
        }
    }

    pub(super) fn count(&self, count: Count) {
        let data = &mut *self.data.lock();
        for period in [&mut data.whole, &mut data.recent] {
            *period.counts.entry(count).or_default() += 1;
        }
    }

    pub(super) fn playing(&self) -> GaugeGuard<'_> {
        self.data.lock().playing += 1;
        GaugeGuard { metrics: self, on_drop: |data| data.playing -= 1 }
    }

    /// An outage lasts from the first player's drop until the last is back in their game.
    pub(super) fn offline(&self) -> GaugeGuard<'_> {
        let data = &mut *self.data.lock();
        data.offline += 1;
        let (_, most) = data.outage.get_or_insert((Instant::now(), 0));
        *most = data.offline.max(*most);
        let on_drop = |data: &mut Measurements| {
            data.offline -= 1;
            if let Some((began, players)) = data.outage.take_if(|_| data.offline == 0) {
                data.outages.push(Outage { players, back_after_s: Some(began.elapsed().as_secs_f64()) });
            }
        };
        GaugeGuard { metrics: self, on_drop }
    }

    /// Notes that a pair of players or a spectator has made its first attempt to enter a room.
    pub(super) fn arrive(&self) {
        self.arrivals.add_permits(1);
    }

    /// Waits for that many arrivals, then resets the timings. The counts of games stay: a refusal on arrival matters too.
    pub(super) async fn wait_for_arrivals(&self, expected: u32) {
        drop(self.arrivals.acquire_many(expected).await);
        let data = &mut *self.data.lock();
        eprintln!("{} games are on after {:.1} s. Measuring.", data.playing, data.whole.began.elapsed().as_secs_f64());
        data.whole.counts.retain(|count, _| !matches!(count, Count::FullHandshakes | Count::ResumedHandshakes));
        data.whole = Period { counts: std::mem::take(&mut data.whole.counts), ..Period::new() };
        data.recent = Period::new();
    }

    /// One line, for the time since the line before. It ends with `more`.
    pub(super) fn report_progress(&self, more: &str) {
        let mut data = self.data.lock();
        let recent = std::mem::replace(&mut data.recent, Period::new());
        let at = data.whole.began.elapsed().as_secs_f64();
        let Measurements { playing, offline, .. } = *data;
        drop(data);
        let rate = recent.moves() as f64 / recent.began.elapsed().as_secs_f64();
        let latency = recent.latencies().pop_first().filter(|(timing, _)| *timing <= Timing::WatchedMove);
        let latency = latency.map_or_else(|| "no moves".to_owned(), |(_, latency)| latency.to_string());
        let refused = recent.counts.get(&Count::RefusedRooms).unwrap_or(&0);
        eprintln!(
            "{at:6.0} s  {playing} games  {rate:.0} moves/s  {latency}  {refused} refused  {offline} offline{more}"
        );
    }

    /// Call it before the players leave, since their leaving would end an outage.
    pub(super) fn end(&self) -> RunEnd {
        let data = self.data.lock();
        let unended = data.outage.map(|(_, players)| Outage { players, back_after_s: None });
        RunEnd {
            elapsed: data.whole.began.elapsed(),
            cpu: cpu_time().zip(data.whole.cpu_before).map(|(now, before)| now - before),
            outages: data.outages.iter().copied().chain(unended).collect(),
        }
    }

    pub(super) fn summary(&self, RunEnd { elapsed, cpu, outages }: RunEnd, offered_per_s: f64) -> Summary {
        let whole = &self.data.lock().whole;
        let stalled = whole.counts.get(&Count::StalledGames).unwrap_or(&0);
        Summary {
            duration_s: elapsed.as_secs_f64(),
            offered_per_s,
            played_per_s: whole.moves().saturating_sub(*stalled) as f64 / elapsed.as_secs_f64(),
            latency_ms: whole.latencies(),
            counts: whole.counts.clone(),
            outages,
            generator_cores: cpu.map(|cpu| cpu.div_duration_f64(elapsed)),
            requests: BTreeMap::new(),
        }
    }
}
