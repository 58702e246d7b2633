//! The feed of finished matches, read from a cursor by a long poll. `store/queries/feed.rs` says how it is ordered.

mod latest;

use std::{borrow::Cow, sync::Arc, time::Duration};

use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use self::latest::{ENTRIES_AT_ONCE, Latest};
use crate::{
    services::settings::Settings,
    store::{FeedEntry, FeedPlace, Store, Visibility},
    support::{
        background::BackgroundTasks,
        heavy_reads::{HeavyReads, Reader},
        paging::{bad_cursor, page_size},
    },
    wire::{Code, FeedFilter, FeedPage, Problem},
};

/// Less than most proxies and clients wait for an answer.
const LONGEST_WAIT_S: u32 = 25;
/// A request that has passed over this many full reads is answered, so that its cursor moves on.
const MOST_READS: u32 = 20;

pub(crate) struct Feed {
    store: Store,
    heavy_reads: Arc<HeavyReads>,
    settings: Arc<Settings>,
    latest: Arc<Latest>,
}

enum Start {
    Oldest,
    Now,
    After(FeedPlace),
}

/// How far one request has come, and what it has found.
struct Reading {
    place: FeedPlace,
    found: Vec<FeedEntry>,
    more: bool,
    went_back: bool,
}

fn read_start(cursor: Option<&str>) -> Result<Start, Problem> {
    match cursor {
        None => Ok(Start::Oldest),
        Some("now") => Ok(Start::Now),
        Some(cursor) => cursor.parse().ok().filter(|place| *place > 0).map(Start::After).ok_or_else(bad_cursor),
    }
}

fn read_wait(wait_s: Option<u32>, start: &Start) -> Result<Duration, Problem> {
    match wait_s.unwrap_or(if matches!(start, Start::After(_)) { LONGEST_WAIT_S } else { 0 }) {
        wait_s @ ..=LONGEST_WAIT_S => Ok(Duration::from_secs(wait_s.into())),
        wait_s => Err(Code::BadRequest.because(format!("wait_s must be from 0 to {LONGEST_WAIT_S}, not {wait_s}"))),
    }
}

fn cursor_expired() -> Problem {
    Code::BadRequest
        .because("the cursor is older than all that the feed keeps: catch up by /matches, and go on without a cursor")
}

/// What `/matches` would show to a caller who names this tournament or none, and the caller's fixtures. The list's own
/// rule is SQL, which readers can't share. `tests/server/match_filters.rs` holds the two together.
fn is_visible(entry: &FeedEntry, Visibility { caller, only_listed }: Visibility, tournament: Option<Uuid>) -> bool {
    let is_caller = |player: Option<Uuid>| caller.is_some() && player == caller;
    if entry.players.into_iter().any(is_caller) || is_caller(entry.opener) {
        return true;
    }
    let is_named = tournament.is_some() && entry.tournament == tournament;
    entry.is_match
        && !entry.is_taken_down
        && (entry.is_listed || !only_listed || is_named)
        && (!entry.has_class_only_pupil || (is_named && is_caller(entry.organiser)))
}

fn is_wanted(entry: &FeedEntry, filter: &FeedFilter, reader: Reader) -> bool {
    entry.game.is_some_and(|game| filter.game.is_none_or(|wanted| wanted == game))
        && (filter.my_fixtures != Some(true) || entry.opener == reader.player)
        && (filter.player.is_none() || entry.players.contains(&filter.player))
        && (filter.tournament.is_none() || entry.tournament == filter.tournament)
        && filter.rated.is_none_or(|rated| rated == entry.is_rated)
        && filter.free_play.unwrap_or(false) == entry.is_free_play
}

impl Feed {
    pub(crate) fn new(store: Store, heavy_reads: Arc<HeavyReads>, settings: Arc<Settings>) -> Feed {
        Feed { store, heavy_reads, settings, latest: Arc::default() }
    }

    pub(crate) fn spawn_tasks(&self, tasks: &mut BackgroundTasks) {
        tasks.spawn("feed of matches", self.latest.clone().keep_polling(self.store.clone()));
    }

    /// A stopping server ends the wait as if nothing had come.
    pub(crate) async fn page(
        &self,
        filter: &FeedFilter,
        reader: Reader,
        stopping: &CancellationToken,
    ) -> Result<FeedPage, Problem> {
        let size = page_size(filter.limit)? as usize;
        let start = read_start(filter.cursor.as_deref())?;
        let deadline = Instant::now() + read_wait(filter.wait_s, &start)?;
        if filter.my_fixtures == Some(true) && reader.player.is_none() {
            return Err(Code::Unauthorized.because("my_fixtures needs a token"));
        }
        let followed = stopping.run_until_cancelled(self.latest.follow()).await;
        let mut batches = followed.ok_or_else(|| Code::Unavailable.because("the server is stopping"))??;
        let last = batches.borrow().last;
        let place = match start {
            Start::Oldest => self.store.feed_start().await?.unwrap_or(last),
            Start::Now => last,
            Start::After(place) => place,
        };
        let mut reading = Reading { place, found: Vec::new(), more: false, went_back: false };
        let mut full_reads = 0;
        let mut has_waited = false;
        loop {
            let batch = batches.borrow_and_update().clone();
            let entries = match batch.entries_after(reading.place, has_waited) {
                Some(shared) => Cow::Borrowed(shared),
                None => Cow::Owned(self.read_entries(&mut reading, reader).await?),
            };
            let only_listed = !self.settings.current().lists_all_matches;
            let visibility = Visibility { caller: reader.player, only_listed };
            reading.take(&entries, size, |entry| {
                is_wanted(entry, filter, reader) && is_visible(entry, visibility, filter.tournament)
            });
            full_reads += u32::from(reading.more);
            if !reading.found.is_empty() || reading.went_back || full_reads == MOST_READS {
                break;
            }
            if !reading.more {
                let next_batch = stopping.run_until_cancelled(timeout_at(deadline, batches.changed()));
                // A batch that is ready wins over a deadline that has passed.
                if Instant::now() >= deadline || !matches!(next_batch.await, Some(Ok(Ok(())))) {
                    break;
                }
                has_waited = true;
            }
        }
        self.write_page(reading, reader).await
    }

    /// If the database has lost the reader's place, they go back to the last one before it.
    async fn read_entries(&self, reading: &mut Reading, reader: Reader) -> Result<Vec<FeedEntry>, Problem> {
        loop {
            let store = self.store.clone();
            let place = reading.place;
            let read = async move { Ok(store.feed_after(place, ENTRIES_AT_ONCE).await?) };
            if let Some(entries) = self.heavy_reads.in_turn(reader, read).await? {
                return Ok(entries);
            }
            reading.place = self.store.feed_place_before(place).await?.ok_or_else(cursor_expired)?;
            reading.went_back = true;
        }
    }

    async fn write_page(&self, reading: Reading, reader: Reader) -> Result<FeedPage, Problem> {
        let Reading { place, found, more, went_back } = reading;
        let page = FeedPage { matches: Vec::new(), called_off: Vec::new(), next: place.to_string(), more, went_back };
        if found.is_empty() {
            return Ok(page);
        }
        let (matches, called_off): (Vec<_>, Vec<_>) = found.into_iter().partition(|entry| entry.is_match);
        let called_off = Vec::from_iter(called_off.iter().map(|entry| entry.room));
        let store = self.store.clone();
        let read = async move {
            Ok(FeedPage {
                matches: store.feed_matches(&matches).await?,
                called_off: store.fixtures(&called_off).await?,
                ..page
            })
        };
        self.heavy_reads.in_turn(reader, read).await
    }
}

impl Reading {
    /// Moves past these entries, until the page is full.
    fn take(&mut self, entries: &[FeedEntry], size: usize, is_shown: impl Fn(&FeedEntry) -> bool) {
        self.more = entries.len() == ENTRIES_AT_ONCE as usize;
        for entry in entries {
            if is_shown(entry) {
                if self.found.len() == size {
                    self.more = true;
                    return;
                }
                self.found.push(entry.clone());
            }
            self.place = entry.place;
        }
    }
}
