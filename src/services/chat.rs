//! Chat in rooms. It is stored beside the log, not in it, and reaches sockets in frames of its own.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::{FutureExt, StreamExt};
use parking_lot::Mutex;
use uuid::Uuid;

use crate::{
    domain::{names::as_one_line, room::Room},
    rules::Seat,
    services::{
        idempotency::{IdempotencyClaim, replay_or},
        limits::Limits,
        player_changes::{Changed, Follower},
        rooms::Rooms,
        settings::Settings,
        storage_budget::ROW_BYTES,
    },
    store::{ChatRow, PupilInChat, Store},
    support::{
        background::BackgroundTasks,
        bus::Bus,
        time::{Millis, SECOND},
    },
    wire::{ChatLine, ChatMode, Circle, Code, Frame, NewChatLine, Player, Problem, ReadMark, RoomChat},
};

/// Each by its name, and in English for clients that don't know it.
const PHRASES: [(&str, &str); 10] = [
    ("hello", "Hello!"),
    ("good_luck", "Good luck!"),
    ("nice_move", "Nice move!"),
    ("oops", "Oops!"),
    ("one_moment", "One moment, please."),
    ("bad_connection", "My connection is poor."),
    ("good_game", "Good game!"),
    ("thanks", "Thank you!"),
    ("again", "One more?"),
    ("goodbye", "I have to go. Bye!"),
];
const LONGEST_LINE: usize = 500;
const HISTORY: u32 = 100;
const TOPIC: &str = "chat";
const RELAY_EVERY: Duration = Duration::from_millis(400);
/// Longer than a line takes from its timestamp to its commit. One that is later still is in the history.
const RELAY_OVERLAP: Millis = 3 * SECOND;

pub(crate) struct Chat {
    store: Store,
    rooms: Rooms,
    bus: Bus,
    limits: Arc<Limits>,
    settings: Arc<Settings>,
    /// With several nodes: the recent lines that this one has passed to its sockets, and their times.
    delivered: Mutex<HashMap<Uuid, Millis>>,
}

/// What one caller may say and hear in one room.
struct ChatRules {
    mode: ChatMode,
    /// The caller, if they are a class's pupil.
    pupil: Option<PupilInChat>,
}

impl ChatRules {
    fn is_class_only(&self) -> bool {
        self.pupil.as_ref().is_some_and(|pupil| pupil.is_class_only)
    }

    /// Others may type in a room that a pupil only watches.
    fn hears_only_phrases(&self) -> bool {
        self.pupil.as_ref().is_some_and(|pupil| pupil.mode != ChatMode::On)
    }
}

fn circle_of(seat: Option<Seat>) -> Circle {
    if seat.is_some() { Circle::Players } else { Circle::Spectators }
}

/// The text, and the name of the phrase if it is one.
fn checked_text(new: NewChatLine, mode: ChatMode) -> Result<(String, Option<String>), Problem> {
    match (new.text, new.phrase, mode) {
        (.., ChatMode::Off) => Err(Code::Forbidden.because("chat is turned off here").with_cause("chat_off")),
        (Some(_), None, ChatMode::Phrases) => {
            Err(Code::Forbidden.because("only the ready phrases may be sent here").with_cause("phrases_only"))
        }
        (None, Some(name), _) => match PHRASES.iter().find(|(known, _)| *known == name) {
            Some((_, english)) => Ok(((*english).to_owned(), Some(name))),
            None => Err(Code::BadRequest.because(format!("{name:?} is not one of the room's phrases"))),
        },
        (Some(typed), None, _) => {
            let text = as_one_line(&typed);
            match text.chars().count() {
                1..=LONGEST_LINE => Ok((text, None)),
                length => Err(Code::BadRequest
                    .because(format!("a line has 1 to {LONGEST_LINE} characters, not {length}"))
                    .with_cause("line_length")
                    .with_value("most", LONGEST_LINE)),
            }
        }
        _ => Err(Code::BadRequest.because("send either text or phrase")),
    }
}

impl Follower for Chat {
    async fn on_player_changes(&self, changed: &Changed) -> Result<(), Problem> {
        changed.chats.iter().for_each(|room| self.rooms.send_frame(*room, &Frame::ChatChanged, |_| true));
        Ok(())
    }
}

impl Chat {
    pub(crate) fn new(store: Store, rooms: Rooms, bus: Bus, limits: Arc<Limits>, settings: Arc<Settings>) -> Chat {
        Chat { store, rooms, bus, limits, settings, delivered: Mutex::default() }
    }

    pub(crate) fn spawn_tasks(self: &Arc<Self>, tasks: &mut BackgroundTasks) {
        if self.store.is_shared() {
            tasks.spawn("chat relay", self.clone().keep_relaying());
        }
    }

    /// The strictest holds, of the host's mode, the tournament's, and those of the seats' and the caller's classes.
    async fn rules_in(&self, room: &Room, caller: Option<Uuid>) -> Result<ChatRules, Problem> {
        let of_room = match room.settings.tournament {
            Some(tournament) if self.store.is_chat_off_in(tournament).await? => ChatMode::Off,
            _ => self.settings.current().chat,
        };
        let pupils = self.store.pupils_in_chat(room.players, caller).await?;
        let mode = pupils.iter().map(|pupil| pupil.mode).fold(of_room, ChatMode::max);
        Ok(ChatRules { mode, pupil: pupils.into_iter().find(|pupil| pupil.is_caller) })
    }

    pub(crate) async fn say(
        &self,
        id: Uuid,
        author: &Player,
        new: NewChatLine,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<ChatLine, Problem> {
        replay_or(&self.store, claim, self.add_line(id, author, new, claim)).await
    }

    async fn add_line(
        &self,
        id: Uuid,
        author: &Player,
        new: NewChatLine,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<ChatLine, Problem> {
        self.limits.chat.admit(&author.id)?;
        let room = self.rooms.room(id).await?;
        self.limits.room_chat.admit(&(id, room.seat_of(author.id)))?;
        let rules = self.rules_in(&room, Some(author.id)).await?;
        let (text, phrase) = checked_text(new, rules.mode)?;
        self.limits.storage.spend(author.id, ROW_BYTES + text.len() as u64)?;
        let circle = if room.result.is_some() { Circle::Everyone } else { circle_of(room.seat_of(author.id)) };
        let muted_by = self.store.seats_muting(room.players, author.id).await?;
        let at = self.store.now();
        let created_at = self.store.calendar().timestamp(at);
        let row = ChatRow {
            room: id,
            at,
            line: ChatLine { id: Uuid::new_v4(), from: author.clone(), circle, text, phrase, created_at },
            muted_by,
            is_class_only: rules.is_class_only(),
        };
        let other_seat = room.seat_of(author.id).map(Seat::other).filter(|seat| !muted_by[*seat]);
        let mut tx = self.store.begin().await?;
        if let Some(earlier) = tx.save_answer(claim, &row.line, at).await? {
            return Ok(earlier);
        }
        tx.add_chat(&row, other_seat.and_then(|seat| room.players[seat])).await?;
        tx.commit().await?;
        self.deliver(&row);
        self.bus.publish(TOPIC, &());
        Ok(row.line)
    }

    pub(crate) async fn history(&self, id: Uuid, reader: Option<Uuid>) -> Result<RoomChat, Problem> {
        let room = self.rooms.room(id).await?;
        let rules = self.rules_in(&room, reader).await?;
        let circle = circle_of(reader.and_then(|reader| room.seat_of(reader)));
        let rows = match rules.mode {
            ChatMode::Off => Vec::new(),
            _ => self.store.chat_in(id, circle, reader, HISTORY).await?,
        };
        let lines = rows.into_iter().rev().map(|row| row.line);
        Ok(RoomChat {
            mode: rules.mode,
            phrases: PHRASES.map(|(name, _)| name).into(),
            lines: lines.filter(|line| line.phrase.is_some() || !rules.hears_only_phrases()).collect(),
            filtered: rules.is_class_only() || rules.hears_only_phrases(),
        })
    }

    /// For a report: what the reader can hear around a line, or with no line at the end. Oldest first.
    pub(super) async fn heard_around(
        &self,
        room: &Room,
        reader: Uuid,
        line: Option<Uuid>,
        count: u32,
    ) -> Result<Vec<ChatRow>, Problem> {
        let rules = self.rules_in(room, Some(reader)).await?;
        if rules.mode == ChatMode::Off {
            return Ok(Vec::new());
        }
        let mut rows = self.store.chat_around(room.id, circle_of(room.seat_of(reader)), reader, line, count).await?;
        rows.retain(|row| row.line.phrase.is_some() || !rules.hears_only_phrases());
        Ok(rows)
    }

    pub(crate) async fn mark_read(&self, room: Uuid, reader: Uuid, mark: ReadMark) -> Result<(), Problem> {
        Ok(self.store.mark_chat_read(reader, room, mark.line).await?)
    }

    fn deliver(&self, ChatRow { room, at, line, muted_by, is_class_only }: &ChatRow) {
        if self.store.is_shared() && self.delivered.lock().insert(line.id, *at).is_some() {
            return;
        }
        let hears = |seat: Option<Seat>| {
            [Circle::Everyone, circle_of(seat)].contains(&line.circle) && !seat.is_some_and(|seat| muted_by[seat])
        };
        // A spectator's socket has no token, so it is told only to ask with one.
        let must_ask = |seat: Option<Seat>| *is_class_only && seat.is_none();
        self.rooms.send_frame(*room, &Frame::Chat(Box::new(line.clone())), |seat| hears(seat) && !must_ask(seat));
        if *is_class_only {
            self.rooms.send_frame(*room, &Frame::ChatChanged, |seat| hears(seat) && must_ask(seat));
        }
    }

    /// Passes on what is said through other nodes.
    async fn keep_relaying(self: Arc<Self>) {
        let mut checked_at = self.store.now();
        let mut hints = self.bus.subscribe::<()>(TOPIC);
        loop {
            tokio::time::sleep(RELAY_EVERY / 10).await;
            tokio::time::timeout(RELAY_EVERY, hints.next()).await.ok();
            while hints.next().now_or_never().is_some() {}
            let since = checked_at - RELAY_OVERLAP;
            let now = self.store.now();
            let Ok(recent) = self.store.chat_since(since).await else { continue };
            recent.iter().for_each(|row| self.deliver(row));
            self.delivered.lock().retain(|_, at| *at > since - RELAY_OVERLAP);
            checked_at = now;
        }
    }
}
