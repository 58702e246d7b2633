//! Writing events, with the indexes that must change in the same commit.

use uuid::Uuid;

use crate::store::queries::results::{Summary, results};
use crate::{
    domain::room::{Entry, Event, Moment, Room, RoomSettings},
    store::{
        IdempotencyClaim, Pools, Store, StoreError, Tx,
        db::{
            bulk::{Bulk, execute_as_one},
            sql::{Value, sql},
        },
        queries::{idempotency, idempotency::KeyedAnswer},
    },
    support::time::Millis,
};

/// One event for one room, and what follows from it.
#[derive(Clone, Debug)]
pub(crate) struct Append {
    pub(in crate::store) room: Uuid,
    seq: u32,
    at: Millis,
    body: String,
    effect: Option<Box<Effect>>,
    /// The event is stored only if this key is new.
    keyed: Option<Box<KeyedAnswer>>,
}

#[derive(Clone, Debug)]
enum Effect {
    /// The room's row among the unfinished is new or has changed.
    List {
        public: bool,
        players: [Option<Uuid>; 2],
        wake_at: Millis,
    },
    Finish(Summary),
    /// A rematch.
    Open(Append),
}

pub(in crate::store) fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("what is stored is plain data")
}

impl Append {
    fn plain(room: Uuid, entry: &Entry) -> Append {
        Append { room, seq: entry.seq, at: entry.at, body: to_json(&entry.event), effect: None, keyed: None }
    }

    fn with(self, effect: Option<Effect>) -> Append {
        Append { effect: effect.map(Box::new), ..self }
    }

    fn first_event(room: &Room) -> Append {
        let event = Event::Open(Box::new(RoomSettings::clone(&room.settings)));
        Append::plain(room.id, &Entry { seq: 0, at: room.opened_at, event })
    }

    /// The first event of a new room.
    pub(crate) fn opening(room: &Room, moment: Moment) -> Append {
        Append::first_event(room).with(listing(room, moment))
    }

    /// Stores `answer` under a request's key in the same commit.
    pub(crate) fn answering(self, claim: Option<&IdempotencyClaim>, answer: &impl serde::Serialize) -> Append {
        Append { keyed: claim.map(|claim| Box::new(claim.with_answer(answer, self.at))), ..self }
    }

    /// The event that leads from `before` to `after`. `rematch` is the room that it opens.
    pub(crate) fn next(before: &Room, entry: &Entry, after: &Room, rematch: Option<&Room>, moment: Moment) -> Append {
        Append::plain(after.id, entry).with(match (before.result, after.result) {
            (None, Some(_)) => Summary::of(after).map(Effect::Finish),
            (None, None) if after.may_wake_sooner_than(before) => listing(after, moment),
            _ => rematch.map(|room| Effect::Open(Append::opening(room, moment))),
        })
    }

    /// The whole log of an imported match. `room` is as it stands after `entries`.
    pub(crate) fn import(room: &Room, entries: &[Entry], importer: Uuid) -> Vec<Append> {
        let summary = Summary::of(room).map(|summary| Summary { importer: Some(importer), ..summary });
        let first = Append::first_event(room).with(summary.map(Effect::Finish));
        [first].into_iter().chain(entries.iter().map(|entry| Append::plain(room.id, entry))).collect()
    }

    fn event_row(&self) -> [Value; 4] {
        [self.room.into(), self.seq.into(), self.at.into(), self.body.as_str().into()]
    }
}

fn listing(room: &Room, moment: Moment) -> Option<Effect> {
    room.wake_at(moment).map(|wake_at| Effect::List { public: room.settings.public, players: room.players, wake_at })
}

/// The primary key is the compare-and-set of each room's head.
fn events(appends: &[&Append]) -> Bulk {
    Bulk::new("INSERT INTO events (room, seq, at, body) {rows}", appends.iter().map(|append| append.event_row()))
}

fn keys(appends: &[&Append]) -> Bulk {
    idempotency::keys(appends.iter().filter_map(|append| append.keyed.as_deref()))
}

fn finished<'a>(appends: &[&'a Append]) -> Vec<&'a Summary> {
    let summaries = appends.iter().filter_map(|append| match append.effect.as_deref()? {
        Effect::Finish(summary) => Some(summary),
        _ => None,
    });
    summaries.collect()
}

/// All that follows from the events but ratings, which have to be read first.
fn effects(appends: &[&Append]) -> Vec<Bulk> {
    let (mut listed, mut opened) = (Vec::new(), Vec::new());
    for append in appends {
        match append.effect.as_deref() {
            Some(&Effect::List { public, players: [first, second], wake_at }) => {
                listed.push([append.room.into(), public.into(), first.into(), second.into(), wake_at.into()]);
            }
            Some(Effect::Open(opening)) => opened.push(opening),
            Some(Effect::Finish(_)) | None => {}
        }
    }
    let list = "INSERT INTO rooms (id, public, player0, player1, wake_at) {rows} ON CONFLICT (id) DO UPDATE \
                SET player0 = excluded.player0, player1 = excluded.player1, wake_at = excluded.wake_at";
    let mut writes = vec![Bulk::new(list, listed)];
    writes.extend(results(&finished(appends)));
    if !opened.is_empty() {
        writes.push(events(&opened));
        writes.extend(effects(&opened));
    }
    writes
}

impl Store {
    /// Commits them all, or none if any of the places or keys is taken.
    pub(in crate::store) async fn append_all(&self, appends: &[&Append]) -> Result<bool, StoreError> {
        // A statement that commits by itself saves up to eight round trips.
        if let Pools::Postgres { general, .. } = &self.0.pools
            && !finished(appends).iter().any(|summary| summary.settings.rated)
        {
            return match execute_as_one(general, [events(appends), keys(appends)].into_iter().chain(effects(appends)))
                .await
            {
                Err(StoreError::Sql(sqlx::Error::Database(error))) if error.is_unique_violation() => Ok(false),
                outcome => outcome.map(|_| true),
            };
        }
        let mut tx = self.begin().await?;
        if !tx.insert_events(appends).await? {
            return Ok(false);
        }
        tx.write_effects(appends).await?;
        tx.commit().await.map(|()| true)
    }
}

impl Tx {
    /// Writes the events of rooms that nobody else knows yet, as part of a larger change.
    pub(crate) async fn append_new(&mut self, appends: &[Append]) -> Result<(), StoreError> {
        let appends: Vec<&Append> = appends.iter().collect();
        self.insert_events(&appends).await?;
        self.write_effects(&appends).await
    }

    /// False if any of the places or keys is taken.
    pub(in crate::store) async fn insert_events(&mut self, appends: &[&Append]) -> Result<bool, StoreError> {
        Ok(self.insert_unless_taken(keys(appends)).await? && self.insert_unless_taken(events(appends)).await?)
    }

    /// Whether the event in this place is this very one, from a commit whose answer was lost.
    pub(in crate::store) async fn holds(&mut self, append: &Append) -> Result<bool, StoreError> {
        let query = sql("SELECT 1 FROM events WHERE room = $1 AND seq = $2 AND at = $3 AND body = $4");
        Ok(!self.fetch(append.event_row().into_iter().fold(query, |query, value| query.bind(value))).await?.is_empty())
    }

    /// For events that this transaction has inserted.
    pub(in crate::store) async fn write_effects(&mut self, appends: &[&Append]) -> Result<(), StoreError> {
        for write in effects(appends) {
            self.execute_bulk(write).await?;
        }
        Box::pin(self.write_ratings(&finished(appends))).await
    }
}
