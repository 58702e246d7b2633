//! What a run has counted and timed.

use std::{collections::BTreeMap, time::Duration};

use hdrhistogram::Histogram;
use parking_lot::Mutex;
use serde::Serialize;
use tokio::{sync::Semaphore, time::Instant};

use super::summary::{Latency, Outage, Summary};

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
    /// Not opened, because the server was away.
    FailedRooms,
    RefusedSpectators,
    /// Answered with `unavailable` or `rate_limited`, and sent again.
    DelayedMoves,
    /// More than a slot behind when the run ended.
    StalledGames,
}

struct Period {
    began: Instant,
    /// In microseconds.
    timings: BTreeMap<Timing, Histogram<u64>>,
    counts: BTreeMap<Count, u64>,
}

impl Period {
    fn new() -> Period {
        Period { began: Instant::now(), timings: BTreeMap::new(), counts: BTreeMap::new() }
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

struct Books {
    whole: Period,
    recent: Period,
    playing: u32,
    offline: u32,
    /// When the present outage began, and the most players who were out at once.
    outage: Option<(Instant, u32)>,
    outages: Vec<Outage>,
}

pub(super) struct Tally {
    books: Mutex<Books>,
    arrivals: Semaphore,
}

/// Undoes a count when it is dropped.
pub(super) struct Held<'a>(&'a Tally, fn(&mut Books));

impl Drop for Held<'_> {
    fn drop(&mut self) {
        (self.1)(&mut self.0.books.lock());
    }
}

impl Tally {
    pub(super) fn new() -> Tally {
        let (whole, recent) = (Period::new(), Period::new());
        let books = Books { whole, recent, playing: 0, offline: 0, outage: None, outages: Vec::new() };
        Tally { books: Mutex::new(books), arrivals: Semaphore::new(0) }
    }

    pub(super) fn time(&self, timing: Timing, took: Duration) {
        const LONGEST_US: u64 = 3_600_000_000;
        let new = || Histogram::new_with_max(LONGEST_US, 3).expect("these bounds are valid");
        let books = &mut *self.books.lock();
        for period in [&mut books.whole, &mut books.recent] {
            period.timings.entry(timing).or_insert_with(new).saturating_record(took.as_micros() as u64);
        }
    }

    pub(super) fn count(&self, count: Count) {
        let books = &mut *self.books.lock();
        for period in [&mut books.whole, &mut books.recent] {
            *period.counts.entry(count).or_default() += 1;
        }
    }

    pub(super) fn playing(&self) -> Held<'_> {
        self.books.lock().playing += 1;
        Held(self, |books| books.playing -= 1)
    }

    /// An outage lasts from the first player's drop until the last is back in their game.
    pub(super) fn offline(&self) -> Held<'_> {
        let books = &mut *self.books.lock();
        books.offline += 1;
        let (_, most) = books.outage.get_or_insert((Instant::now(), 0));
        *most = books.offline.max(*most);
        Held(self, |books| {
            books.offline -= 1;
            if let Some((began, players)) = books.outage.take_if(|_| books.offline == 0) {
                books.outages.push(Outage { players, back_after_s: Some(began.elapsed().as_secs_f64()) });
            }
        })
    }

    /// A table or a spectator has made its first attempt to get in.
    pub(super) fn arrive(&self) {
        self.arrivals.add_permits(1);
    }

    /// Then forgets the timings so far. The counts are kept, since a refusal on arrival matters too.
    pub(super) async fn wait_for_arrivals(&self, expected: u32) {
        drop(self.arrivals.acquire_many(expected).await);
        let books = &mut *self.books.lock();
        eprintln!(
            "{} games are on after {:.1} s. Measuring.",
            books.playing,
            books.whole.began.elapsed().as_secs_f64()
        );
        books.whole = Period { counts: std::mem::take(&mut books.whole.counts), ..Period::new() };
        books.recent = Period::new();
    }

    /// One line, for the time since the line before.
    pub(super) fn report_progress(&self) {
        let mut books = self.books.lock();
        let recent = std::mem::replace(&mut books.recent, Period::new());
        let (at, playing, offline) = (books.whole.began.elapsed().as_secs_f64(), books.playing, books.offline);
        drop(books);
        let rate = recent.moves() as f64 / recent.began.elapsed().as_secs_f64();
        let latency = recent.latencies().pop_first().filter(|(timing, _)| *timing <= Timing::WatchedMove);
        let latency = latency.map_or_else(|| "no moves".to_owned(), |(_, latency)| latency.to_string());
        let refused = recent.counts.get(&Count::RefusedRooms).unwrap_or(&0);
        eprintln!("{at:6.0} s  {playing} games  {rate:.0} moves/s  {latency}  {refused} refused  {offline} offline");
    }

    /// The length of the measurement, and its outages. Taken before the players leave, which would end an outage.
    pub(super) fn closing(&self) -> (Duration, Vec<Outage>) {
        let books = self.books.lock();
        let unended = books.outage.map(|(_, players)| Outage { players, back_after_s: None });
        (books.whole.began.elapsed(), books.outages.iter().copied().chain(unended).collect())
    }

    pub(super) fn summary(&self, (elapsed, outages): (Duration, Vec<Outage>), offered_per_s: f64) -> Summary {
        let whole = &self.books.lock().whole;
        let stalled = whole.counts.get(&Count::StalledGames).unwrap_or(&0);
        Summary {
            duration_s: elapsed.as_secs_f64(),
            offered_per_s,
            played_per_s: whole.moves().saturating_sub(*stalled) as f64 / elapsed.as_secs_f64(),
            latency_ms: whole.latencies(),
            counts: whole.counts.clone(),
            outages,
        }
    }
}
