//! Writing events, with the indexes that must change in the same commit.

use uuid::Uuid;

use crate::{
    domain::{
        push::NewPush,
        room::{Entry, Event, Head, Moment, Room, RoomSettings},
    },
    store::{
        db::{Bulk, Store, StoreError, Tx, Value, execute_as_one, sql},
        queries::{
            event_body::body_of,
            feed::feed_inserts,
            fixtures::{FixtureProgress, fixture_writes},
            idempotency::{IdempotencyClaim, KeyedAnswer, insert_answers},
            inbox::{RematchMark, rematch_mark_writes},
            move_comments::{MoveComment, comment_inserts},
            pushes::push_inserts,
            results::{FinishedRoom, result_writes},
            room_listings::to_move_bits,
            seat_transfers::{SeatTransfer, transfer_writes},
            seating::{Seating, seating_guard},
        },
    },
    support::time::Millis,
};

/// One event for one room, and what follows from it.
#[derive(Clone, Debug)]
pub(crate) struct Append {
    pub(super) room: Uuid,
    seq: u32,
    at: Millis,
    body: String,
    /// See [`to_move_bits`].
    to_move: u8,
    /// The event that this one must follow. None in a room that nobody else knows yet.
    predecessor: Option<Head>,
    effect: Option<Box<Effect>>,
    rematch_mark: Option<Box<RematchMark>>,
    fixture: Option<Box<FixtureProgress>>,
    /// With an answer, the event is stored only if its idempotency key is new.
    answer: Option<Box<KeyedAnswer>>,
    /// With a seating, the event is stored only if that is not barred.
    pub(super) seating: Option<Seating>,
    transfer: Option<Box<SeatTransfer>>,
    pushes: Vec<NewPush>,
    comment: Option<Box<MoveComment>>,
}

/// What became of an append.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Appended {
    Stored,
    /// The stored log has another head, or the idempotency key is taken.
    Overtaken,
    /// It would seat players who may not begin a game.
    Barred,
}

#[derive(Clone, Debug)]
enum Effect {
    /// The room's row among the unfinished is new or has changed.
    UpdateIndex {
        public: bool,
        players: [Option<Uuid>; 2],
        wake_at: Millis,
    },
    Finish(FinishedRoom),
    OpenRematch(Append),
}

impl Append {
    /// `room` is as it stands once the commit is made.
    fn new(room: &Room, entry: &Entry) -> Append {
        Append {
            room: room.id,
            seq: entry.seq,
            at: entry.at,
            body: body_of(&entry.event),
            to_move: to_move_bits(room),
            predecessor: None,
            effect: None,
            rematch_mark: None,
            fixture: None,
            answer: None,
            seating: None,
            transfer: None,
            pushes: Vec::new(),
            comment: None,
        }
    }

    fn with_effect(self, effect: Option<Effect>) -> Append {
        Append { effect: effect.map(Box::new), ..self }
    }

    fn first_event(room: &Room) -> Append {
        let event = Event::Open(Box::new(RoomSettings::clone(&room.settings)));
        Append::new(room, &Entry { seq: 0, at: room.opened_at, event })
    }

    /// The first event of a new room.
    pub(crate) fn opening(room: &Room, moment: Moment) -> Append {
        let first = Append { seating: Some(Seating::at_opening(room)), ..Append::first_event(room) };
        first.with_effect(index_update(room, moment))
    }

    /// Stores `answer` under a request's key in the same commit.
    pub(crate) fn with_answer(self, claim: Option<&IdempotencyClaim>, answer: &impl serde::Serialize) -> Append {
        Append { answer: claim.map(|claim| Box::new(claim.with_answer(answer, self.at))), ..self }
    }

    /// Queues these in the same commit.
    pub(crate) fn with_pushes(self, pushes: Vec<NewPush>) -> Append {
        Append { pushes, ..self }
    }

    /// Stores a comment on the event's move in the same commit.
    pub(crate) fn with_comment(self, author: Uuid, turn: u32, text: &str) -> Append {
        let comment = MoveComment { author, room: self.room, turn, text: text.to_owned() };
        Append { comment: Some(Box::new(comment)), ..self }
    }

    /// The event that leads from `before` to `after`. `rematch` is the room that it opens.
    pub(crate) fn next(before: &Room, entry: &Entry, after: &Room, rematch: Option<&Room>, moment: Moment) -> Append {
        let mut append = Append { predecessor: Some(before.head()), ..Append::new(after, entry) };
        match entry.event {
            Event::Sit(..) => append.seating = Some(Seating::at_join(&after.settings, after.expected_players())),
            Event::Rematch(_) => append.seating = rematch.map(Seating::at_opening),
            Event::Transfer(seat, to) => {
                let finished = FinishedRoom::of(after);
                append.seating = finished.is_none().then(|| Seating::alone(to));
                append.transfer = before.players[seat].map(|from| Box::new(SeatTransfer { seat, from, to, finished }));
            }
            _ => {}
        }
        append.fixture = FixtureProgress::between(before, after).map(Box::new);
        append.rematch_mark = RematchMark::between(before, after).map(Box::new);
        append.with_effect(match (before.result, after.result) {
            (None, Some(_)) => FinishedRoom::of(after).map(Effect::Finish),
            (None, None) if after.may_wake_sooner_than(before) || after.players != before.players => {
                index_update(after, moment)
            }
            _ => rematch.map(|room| Effect::OpenRematch(Append::opening(room, moment))),
        })
    }

    /// The whole log of an imported match. `room` is as it stands after `entries`.
    pub(crate) fn import(room: &Room, entries: &[Entry], importer: Uuid) -> Vec<Append> {
        let finished = FinishedRoom::of(room).map(|finished| FinishedRoom { importer: Some(importer), ..finished });
        let first = Append::first_event(room).with_effect(finished.map(Effect::Finish));
        [first].into_iter().chain(entries.iter().map(|entry| Append::new(room, entry))).collect()
    }

    fn event_row(&self) -> [Value; 6] {
        let Append { room, seq, at, to_move, .. } = *self;
        let previous_at = self.predecessor.map(|head| head.at);
        [room.into(), seq.into(), at.into(), self.body.as_str().into(), to_move.into(), previous_at.into()]
    }
}

fn index_update(room: &Room, moment: Moment) -> Option<Effect> {
    room.wake_at(moment).map(|wake_at| Effect::UpdateIndex {
        public: room.is_in_public_lists(),
        players: room.players,
        wake_at,
    })
}

/// A compare-and-set. It breaks the primary key if the room already has an event with that number, and `NOT NULL` if
/// the predecessor is not stored. A `WHERE` would not do, since the other writes of the same statement must fail too.
fn event_inserts(appends: &[&Append]) -> Bulk {
    let insert = "INSERT INTO events (room, seq, at, to_move, body) \
        WITH next (room, seq, at, body, to_move, previous_at) AS ({rows}) \
        SELECT room, seq, at, to_move, CASE WHEN previous_at IS NULL THEN body ELSE \
        (SELECT next.body FROM events WHERE room = next.room AND seq = next.seq - 1 AND at = next.previous_at) END \
        FROM next WHERE true";
    Bulk::new(insert, appends.iter().map(|append| append.event_row()))
}

fn answer_inserts(appends: &[&Append]) -> Bulk {
    insert_answers(appends.iter().filter_map(|append| append.answer.as_deref()))
}

fn seatings(appends: &[&Append]) -> Vec<Seating> {
    appends.iter().filter_map(|append| append.seating).collect()
}

fn transfers<'a>(appends: &[&'a Append]) -> Vec<&'a SeatTransfer> {
    appends.iter().filter_map(|append| append.transfer.as_deref()).collect()
}

fn finished_rooms<'a>(appends: &[&'a Append]) -> Vec<&'a FinishedRoom> {
    let finished = appends.iter().filter_map(|append| match append.effect.as_deref()? {
        Effect::Finish(finished) => Some(finished),
        _ => None,
    });
    finished.collect()
}

/// All that follows from the events but ratings, which have to be read first, and transfers.
fn effect_writes(appends: &[&Append]) -> Vec<Bulk> {
    let mut index_rows = Vec::new();
    let mut rematches = Vec::new();
    for append in appends {
        match append.effect.as_deref() {
            Some(&Effect::UpdateIndex { public, players: [first, second], wake_at }) => {
                index_rows.push([append.room.into(), public.into(), first.into(), second.into(), wake_at.into()]);
            }
            Some(Effect::OpenRematch(opening)) => rematches.push(opening),
            Some(Effect::Finish(_)) | None => {}
        }
    }
    let upsert = "INSERT INTO rooms (id, public, player0, player1, wake_at) {rows} ON CONFLICT (id) DO UPDATE \
                  SET public = excluded.public, player0 = excluded.player0, player1 = excluded.player1, \
                  wake_at = excluded.wake_at";
    let pushes = appends.iter().flat_map(|append| append.pushes.iter().copied());
    let mut writes = vec![Bulk::new(upsert, index_rows), push_inserts(pushes)];
    let finished = finished_rooms(appends);
    writes.extend(result_writes(&finished));
    writes.push(feed_inserts(&finished));
    let fixtures = appends.iter().filter_map(|append| Some((append.fixture.as_deref()?, append.at)));
    writes.extend(fixture_writes(&Vec::from_iter(fixtures)));
    writes.push(rematch_mark_writes(appends.iter().filter_map(|append| append.rematch_mark.as_deref().copied())));
    writes.push(comment_inserts(appends.iter().filter_map(|append| append.comment.as_deref())));
    if !rematches.is_empty() {
        writes.push(event_inserts(&rematches));
        writes.extend(effect_writes(&rematches));
    }
    writes
}

impl Store {
    /// Commits them all. False, with nothing written, if any sequence number or idempotency key is taken, any
    /// predecessor is missing, or any seating is barred.
    pub(super) async fn append_all(&self, appends: &[&Append]) -> Result<bool, StoreError> {
        match self.try_append_all(appends).await {
            Err(error) if error.is_unique_violation() || error.is_not_null_violation() => Ok(false),
            outcome => outcome,
        }
    }

    async fn try_append_all(&self, appends: &[&Append]) -> Result<bool, StoreError> {
        // A statement that commits by itself saves up to eight round trips.
        if let Some(postgres) = self.postgres()
            && !finished_rooms(appends).iter().any(|finished| finished.settings.rated)
            && transfers(appends).is_empty()
        {
            let mut writes = vec![event_inserts(appends), answer_inserts(appends)];
            writes.push(seating_guard(seatings(appends), true));
            writes.extend(effect_writes(appends));
            return execute_as_one(postgres, writes).await.map(|_| true);
        }
        let mut tx = self.begin().await?;
        if !(tx.admit_seatings(seatings(appends)).await? && tx.insert_events(appends).await?) {
            return Ok(false);
        }
        tx.write_effects(appends).await?;
        tx.commit().await?;
        Ok(true)
    }
}

impl Tx {
    /// Writes the events of rooms that nobody else knows yet, as part of a larger change. False if any seating is
    /// barred, and then the transaction must be dropped.
    pub(crate) async fn append_new(&mut self, appends: &[Append]) -> Result<bool, StoreError> {
        let appends: Vec<&Append> = appends.iter().collect();
        if !self.admit_seatings(seatings(&appends)).await? {
            return Ok(false);
        }
        self.insert_events(&appends).await?;
        self.write_effects(&appends).await.map(|()| true)
    }

    /// False if any sequence number or idempotency key is taken.
    pub(super) async fn insert_events(&mut self, appends: &[&Append]) -> Result<bool, StoreError> {
        Ok(self.insert_unless_taken(answer_inserts(appends)).await?
            && self.insert_unless_taken(event_inserts(appends)).await?)
    }

    pub(super) async fn has_predecessor(&mut self, append: &Append) -> Result<bool, StoreError> {
        let Some(Head { seq, at }) = append.predecessor else { return Ok(true) };
        let query = sql("SELECT 1 FROM events WHERE room = $1 AND seq = $2 AND at = $3");
        Ok(!self.fetch(query.bind(append.room).bind(seq).bind(at)).await?.is_empty())
    }

    /// Whether this very event is stored already, by a commit whose answer was lost.
    pub(super) async fn has_same_event(&mut self, append: &Append) -> Result<bool, StoreError> {
        let query = sql("SELECT 1 FROM events WHERE room = $1 AND seq = $2 AND at = $3 AND body = $4");
        let query = query.bind(append.room).bind(append.seq).bind(append.at).bind(append.body.as_str());
        Ok(!self.fetch(query).await?.is_empty())
    }

    /// For events that this transaction has inserted.
    pub(super) async fn write_effects(&mut self, appends: &[&Append]) -> Result<(), StoreError> {
        for write in effect_writes(appends).into_iter().chain(transfer_writes(&transfers(appends))) {
            self.execute_bulk(write).await?;
        }
        Box::pin(self.write_ratings(&finished_rooms(appends))).await
    }
}
