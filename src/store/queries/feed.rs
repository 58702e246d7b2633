//! The feed of rooms that have ended, in an order that a cursor can follow.
//!
//! No time or sequence number that a game's last commit took would do: on Postgres a commit with a lower one can land
//! later, behind a cursor that has passed it. So that commit only queues the room. Places are given afterwards, to rows
//! that are committed already, by one transaction at a time. A new place is then always above all that can be seen.
//!
//! A place is the time in microseconds, or the last place plus one if that is more. So the places that are given after
//! a restore are not those that were lost, and a cursor that names no row shows that the database has gone back.

use uuid::Uuid;

use super::{
    advisory_locks::AdvisoryLock,
    class_rules::any_class_only,
    damage::unless_damaged,
    fixtures::OPENER_MAY_LIST,
    history::{COLUMNS, summary},
    match_categories::Category,
    results::FinishedRoom,
};
use crate::{
    rules::GameKind,
    store::db::{BatchedDelete, Bulk, Row, Store, StoreError, Tx, sql},
    support::time::{DAY, Millis},
    wire::MatchSummary,
};

/// A move on SQLite waits for them all.
const PLACED_AT_ONCE: u32 = 200;
const PLACES_PER_MILLISECOND: i64 = 1000;
const KEPT_FOR: Millis = 30 * DAY;

pub(crate) type FeedPlace = i64;

/// All that decides who hears of one room.
#[derive(Clone)]
pub(crate) struct FeedEntry {
    pub place: FeedPlace,
    pub room: Uuid,
    finished_at: Millis,
    /// False for a fixture that never began.
    pub is_match: bool,
    /// None if the match has been deleted, and then nobody hears of it.
    pub game: Option<GameKind>,
    pub players: [Option<Uuid>; 2],
    /// A fixture's, if they may list it.
    pub opener: Option<Uuid>,
    pub tournament: Option<Uuid>,
    /// The tournament's.
    pub organiser: Option<Uuid>,
    pub is_rated: bool,
    pub is_free_play: bool,
    /// Whether it is public or rated.
    pub is_listed: bool,
    pub is_taken_down: bool,
    pub has_class_only_pupil: bool,
}

fn feed_entry(row: &Row) -> Result<FeedEntry, StoreError> {
    Ok(FeedEntry {
        place: row.get("place")?,
        room: row.get("room")?,
        finished_at: row.get("finished_at")?,
        is_match: row.get("is_match")?,
        game: row.get::<Option<&str>>("game")?.and_then(|game| game.parse().ok()),
        players: [row.get("player0")?, row.get("player1")?],
        opener: row.get("opener")?,
        tournament: row.get("tournament")?,
        organiser: row.get("organiser")?,
        is_rated: row.get("is_rated")?,
        is_free_play: row.get("is_free_play")?,
        is_listed: row.get("is_listed")?,
        is_taken_down: row.get("is_taken_down")?,
        has_class_only_pupil: row.get("has_class_only_pupil")?,
    })
}

/// Imports and invitations that nobody took are left out.
pub(in crate::store) fn feed_inserts(finished: &[&FinishedRoom]) -> Bulk {
    let news = finished
        .iter()
        .filter(|room| room.settings.imported.is_none() && (room.is_match || room.settings.reserved.is_some()));
    let upsert = "INSERT INTO feed_queue (room, finished_at) {rows} \
                  ON CONFLICT (room) DO UPDATE SET finished_at = excluded.finished_at";
    Bulk::new(upsert, news.map(|room| [room.id.into(), room.at.into()]))
}

/// The newest of the expired rows stays, so that a cursor is good for as long as all that follows it is kept.
pub(super) fn expired_feed(now: Millis) -> BatchedDelete {
    BatchedDelete {
        table: "feed",
        key: "place",
        condition: "place < (SELECT max(place) FROM feed WHERE place < $1)",
        parameter: Some(((now - KEPT_FOR) * PLACES_PER_MILLISECOND).into()),
        order: "place",
    }
}

impl Store {
    /// Gives a place to every room that has ended so far, and returns the last place. A quiet server only reads.
    pub(crate) async fn update_feed(&self) -> Result<FeedPlace, StoreError> {
        let query =
            "SELECT (SELECT max(place) FROM feed) AS last_place, EXISTS (SELECT 1 FROM feed_queue) AS has_queue";
        let row = self.fetch(sql(query)).await?.remove(0);
        if let (Some(last), false) = (row.get::<Option<FeedPlace>>("last_place")?, row.get::<bool>("has_queue")?) {
            return Ok(last);
        }
        loop {
            let mut tx = self.begin().await?;
            let (last, count) = tx.place_queued_rooms(self.now()).await?;
            tx.commit().await?;
            if count < PLACED_AT_ONCE as usize {
                return Ok(last);
            }
        }
    }

    /// The place that everything in the feed follows.
    pub(crate) async fn feed_start(&self) -> Result<Option<FeedPlace>, StoreError> {
        self.fetch(sql("SELECT min(place) AS place FROM feed")).await?.remove(0).get("place")
    }

    pub(crate) async fn feed_place_before(&self, place: FeedPlace) -> Result<Option<FeedPlace>, StoreError> {
        let query = sql("SELECT max(place) AS place FROM feed WHERE place < $1");
        self.fetch(query.bind(place)).await?.remove(0).get("place")
    }

    /// Oldest first. None if `after` itself is not in the feed.
    pub(crate) async fn feed_after(&self, after: FeedPlace, limit: u32) -> Result<Option<Vec<FeedEntry>>, StoreError> {
        let columns = concat!(
            "SELECT e.place, e.room, e.finished_at, m.id IS NOT NULL AS is_match, coalesce(m.game, f.game) AS game, \
             coalesce(m.player0, f.player0) AS player0, coalesce(m.player1, f.player1) AS player1, m.tournament, \
             coalesce(m.category = $3, f.rated, FALSE) AS is_rated, coalesce(m.category = $4, FALSE) AS is_free_play, \
             coalesce(m.listed, FALSE) AS is_listed, \
             (SELECT t.organiser FROM tournaments t WHERE t.id = m.tournament) AS organiser, \
             0 < (SELECT count(*) FROM hidden_matches h WHERE h.room = e.room) AS is_taken_down, ",
            any_class_only!("m.player0, m.player1"),
            " AS has_class_only_pupil, CASE WHEN f.room IS NOT NULL AND "
        );
        let query = sql(columns).push(OPENER_MAY_LIST).push(
            " THEN f.opener END AS opener FROM (SELECT * FROM feed WHERE place >= $1 ORDER BY place LIMIT $2) AS e \
             LEFT JOIN matches m ON m.finished_at = e.finished_at AND m.id = e.room \
             LEFT JOIN fixtures f ON f.room = e.room AND (m.id IS NOT NULL \
             OR f.status IN ('declined', 'cancelled', 'expired')) ORDER BY e.place",
        );
        let rows = self.fetch(query.bind(after).bind(limit + 1).bind(Category::Rated).bind(Category::FreePlay)).await?;
        match rows.split_first() {
            Some((first, later)) if first.get::<FeedPlace>("place")? == after => {
                later.iter().map(feed_entry).collect::<Result<_, _>>().map(Some)
            }
            _ => Ok(None),
        }
    }

    /// These entries' matches, oldest first, leaving out those that can't be read.
    pub(crate) async fn feed_matches(&self, entries: &[FeedEntry]) -> Result<Vec<MatchSummary>, StoreError> {
        let query = sql(COLUMNS).push(
            "FROM feed e CROSS JOIN matches m WHERE m.finished_at = e.finished_at AND m.id = e.room AND e.place IN ",
        );
        let places = Vec::from_iter(entries.iter().map(|entry| entry.place));
        let rows = self.fetch(query.push_list(places).push(" ORDER BY e.place")).await;
        let read: Result<Vec<_>, _> =
            rows.and_then(|rows| rows.iter().map(|row| summary(row, &self.calendar())).collect());
        if let Some(matches) = unless_damaged(read)? {
            return Ok(matches);
        }
        let mut matches = Vec::new();
        for entry in entries {
            matches.extend(self.readable_summary((entry.finished_at, entry.room)).await?);
        }
        Ok(matches)
    }
}

impl Tx {
    /// Returns the last place, and how many rooms were taken from the queue.
    async fn place_queued_rooms(&mut self, now: Millis) -> Result<(FeedPlace, usize), StoreError> {
        self.take_advisory_lock(AdvisoryLock::Feed).await?;
        let last: Option<FeedPlace> =
            self.fetch(sql("SELECT max(place) AS place FROM feed")).await?.remove(0).get("place")?;
        let take = "DELETE FROM feed_queue WHERE room IN (SELECT room FROM feed_queue ORDER BY finished_at, room LIMIT $1) \
                    RETURNING finished_at, room";
        let mut rooms = Vec::<(Millis, Uuid)>::new();
        for row in self.fetch(sql(take).bind(PLACED_AT_ONCE)).await? {
            rooms.push((row.get("finished_at")?, row.get("room")?));
        }
        rooms.sort_unstable();
        let count = rooms.len();
        // The feed begins with a row for no room, so that every cursor names a row.
        let start = last.is_none().then_some((now, Uuid::nil()));
        let mut place = last.unwrap_or(0);
        let mut rows = Vec::new();
        for (finished_at, room) in start.into_iter().chain(rooms) {
            place = (place + 1).max(now * PLACES_PER_MILLISECOND);
            rows.push([place.into(), room.into(), finished_at.into()]);
        }
        self.execute_rows("INSERT INTO feed (place, room, finished_at) {rows}", rows).await?;
        Ok((place, count))
    }
}
