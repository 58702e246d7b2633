//! A room under its lock, and the path of every event: judge it, store it, and only then apply and broadcast it.
//!
//! Any of this may be cancelled at any await. An append in flight stays with the room, and the next holder of the lock
//! waits for it.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use tokio::sync::MutexGuard;
use uuid::Uuid;

use super::{
    cache::{CachedRoom, InFlight, LoadedRoom, Seated},
    frame_sink::encode,
    refusals::{no_rematch, seat_not_open},
    service::{HEADS_TOPIC, RoomChange, Rooms},
    subscribers::Subscribers,
};
use crate::{
    domain::room::{CommandContext, Entry, Event, FLAG_GRACE, Moment, MoveNote, Room},
    rules::Seat,
    services::fair_starts,
    store::{Append, Appended, NextEvent, Seating, StoreError, database_is_down},
    support::{id::new_sortable_id, time::Millis},
    wire::{Action, Code, Command, Frame, OfferKind, Player, Problem, State, Status},
};

pub(super) struct LockedRoom<'a> {
    rooms: &'a Rooms,
    cached: &'a Arc<CachedRoom>,
    loaded: MutexGuard<'a, Option<Box<LoadedRoom>>>,
    pub newcomer: Option<Newcomer>,
    /// The player who is connecting, and so counts as back after an outage.
    pub joining: Option<Uuid>,
    /// The only turn in which a command may be carried out, if its sender named one.
    pub required_turn: Option<u32>,
    /// What to store with the command's move.
    pub note: Option<&'a MoveNote>,
    /// The player whose command is being carried out.
    pub actor: Option<Uuid>,
    /// Whether the room was compared with the database under this lock.
    is_checked: bool,
}

/// The holder of the lock, while they take a free seat.
#[derive(Clone)]
pub(super) struct Newcomer {
    pub player: Player,
    /// None over plain HTTP.
    pub connection: Option<u64>,
}

impl<'a> LockedRoom<'a> {
    pub(super) async fn lock(rooms: &'a Rooms, cached: &'a Arc<CachedRoom>) -> Result<LockedRoom<'a>, Problem> {
        // In an outage, refuse before joining the queue for the lock.
        rooms.check_database_is_up().await?;
        let loaded = cached.loaded.lock().await;
        let mut locked = LockedRoom {
            rooms,
            cached,
            loaded,
            newcomer: None,
            joining: None,
            required_turn: None,
            note: None,
            actor: None,
            is_checked: false,
        };
        if locked.loaded.is_none() {
            Box::pin(locked.load()).await?;
        }
        locked.finish_append().await?;
        Ok(locked)
    }

    /// Locks it, and applies all that other nodes have stored and all that time has made due.
    pub(super) async fn up_to_date(rooms: &'a Rooms, cached: &'a Arc<CachedRoom>) -> Result<LockedRoom<'a>, Problem> {
        let mut locked = LockedRoom::lock(rooms, cached).await?;
        locked.commit_due().await?;
        Ok(locked)
    }

    pub(super) async fn commit_due(&mut self) -> Result<(), Problem> {
        self.decide(self.rooms.now(), FLAG_GRACE, |_| Ok(None)).await.map(drop)
    }

    fn loaded(&self) -> &LoadedRoom {
        self.loaded.as_ref().expect("a locked room is loaded")
    }

    fn loaded_mut(&mut self) -> &mut LoadedRoom {
        self.loaded.as_mut().expect("a locked room is loaded")
    }

    pub(super) fn room(&self) -> &Room {
        &self.loaded().room
    }

    pub(super) fn state(&self, viewer: Option<Seat>, now: Millis) -> State {
        let Seated { players, are_barred } = &self.loaded().seated;
        let mut state =
            self.room().state(viewer, players.clone(), self.rooms.moment(now, &self.rooms.journal.outages()));
        if *are_barred {
            state.may.iter_mut().for_each(|actions| actions.retain(|action| *action != Action::Rematch));
        }
        state
    }

    pub(super) fn state_frame(&self, viewer: Option<Seat>, now: Millis) -> String {
        encode(&Frame::State(Box::new(self.state(viewer, now))))
    }

    async fn read_seated(&self, ids: [Option<Uuid>; 2]) -> Result<Seated, StoreError> {
        let store = &self.rooms.store;
        let (players, are_barred) = tokio::join!(store.players_in_seats(ids), store.is_barred(Seating::of(ids)));
        // A damaged page of blocks must not keep a game from being played.
        Ok(Seated { players: players?, are_barred: are_barred.unwrap_or(false) })
    }

    /// Reads the players again, and tells the sockets of any difference. That is no event, so it takes no `seq`.
    pub(super) async fn refresh_players(&mut self) -> Result<(), Problem> {
        let now = self.rooms.now();
        let shown = self.state(None, now);
        self.loaded_mut().seated = self.read_seated(self.room().players).await?;
        let State { players, may, .. } = self.state(None, now);
        if (&players, &may) != (&shown.players, &shown.may) {
            self.rooms.with_subscribers(self.cached, |subscribers| {
                let frame = encode(&Frame::Players { players: Box::new(players), may });
                subscribers.broadcast(|_| Some(frame.as_str()));
            });
        }
        Ok(())
    }

    fn has_barred_offer(&self) -> bool {
        self.loaded().seated.are_barred && self.room().offerer(OfferKind::Rematch).is_some()
    }

    async fn load(&mut self) -> Result<(), Problem> {
        let id = self.cached.id;
        let room = self.rooms.store.room(id).await?;
        let room = room.ok_or_else(|| Code::NotFound.because(format!("there is no room {id}")))?;
        if room.is_claimable(&self.rooms.timeouts) {
            self.rooms.load_last_seen(self.cached).await?;
        }
        let seated = self.read_seated(room.players).await?;
        *self.loaded = Some(LoadedRoom::new(room, seated));
        self.is_checked = true;
        Ok(())
    }

    /// Carries out a seat's command. False if it had been carried out before. `rewinds` is the room's count as of the
    /// state that the command answers.
    pub(super) async fn execute(
        &mut self,
        seat: Seat,
        command: &Command,
        received_at: Millis,
        rewinds: u32,
    ) -> Result<bool, Problem> {
        let LockedRoom { rooms, cached, required_turn, note, .. } = *self;
        // Other commands give a queued move time to arrive before a flag falls. A move is judged by its own arrival.
        let flag_grace = if matches!(command, Command::Move { .. }) { 0 } else { FLAG_GRACE };
        if *command == Command::Claim && rooms.store.is_shared() {
            Box::pin(rooms.load_last_seen(cached)).await?;
        }
        if matches!(command, Command::Offer { kind: OfferKind::Rematch } | Command::Accept { kind: OfferKind::Rematch })
        {
            Box::pin(self.refresh_players()).await?;
            if self.loaded().seated.are_barred && self.room().result.is_some() {
                return Err(no_rematch());
            }
        }
        let rematch_id = new_sortable_id(received_at);
        let judge = |room: &Room| {
            let subscribers = cached.subscribers.lock();
            if subscribers.rewinds != rewinds {
                return Err(Code::StaleTurn.because("the game has gone back to what is stored: connect again"));
            }
            if let Some(turn) = required_turn.filter(|turn| *turn != room.turn) {
                let cause = format!("the command is for turn {turn}, but it is turn {}", room.turn);
                return Err(Code::StaleTurn.because(cause));
            }
            let claim_in = match command {
                Command::Claim => subscribers.presence.claim_in(received_at, rooms.last_outage_end()),
                _ => [None; 2],
            };
            let other = seat.other();
            let other_is_back = room.has_hold(other, received_at) && subscribers.presence.is_connected(other);
            let context = CommandContext { rematch_id, lag_ms: subscribers.lag_ms, other_is_back, claim_in };
            let event = room.judge(seat, command, context)?;
            Ok(match note {
                Some(note) => event.map(|event| note.mark(event)),
                None => event,
            })
        };
        self.actor = self.room().players[seat];
        self.decide(received_at, flag_grace, judge).await
    }

    /// Commits what time has made due, and then the event that `judge` gives, asking it again whenever another node got
    /// in first. False if it gives no event.
    pub(super) async fn decide(
        &mut self,
        now: Millis,
        flag_grace: Millis,
        judge: impl Fn(&Room) -> Result<Option<Event>, Problem>,
    ) -> Result<bool, Problem> {
        let rooms = self.rooms;
        let outages = rooms.journal.outages_until(now).await?;
        loop {
            let moment = rooms.moment(now.max(self.room().changed_at), &outages);
            // The block may just have been lifted through another node.
            if self.has_barred_offer() {
                Box::pin(self.refresh_players()).await?;
            }
            let dismissal = self.has_barred_offer().then_some(Event::Dismiss(OfferKind::Rematch));
            if let Some(event) = dismissal.or_else(|| self.room().due(moment, flag_grace, self.connected_seats())) {
                self.start_append(event, None, moment)?;
                self.finish_append().await?;
                continue;
            }
            let has_latest_event = self.has_latest_event();
            match judge(self.room()) {
                Ok(Some(event)) => self.start_append(event, self.actor, moment)?,
                Ok(None) if has_latest_event => return Ok(false),
                Err(refusal) if has_latest_event => return Err(refusal),
                // With no append there is no compare-and-set, so only a read can show that this node is behind.
                Ok(None) | Err(_) => {
                    Box::pin(self.catch_up()).await?;
                    continue;
                }
            }
            match self.finish_append().await? {
                Appended::Stored => return Ok(true),
                Appended::Overtaken => {}
                Appended::Barred if self.room().result.is_some() => return Err(no_rematch()),
                Appended::Barred => return Err(seat_not_open()),
            }
        }
    }

    /// On this node. Each node ends the holds on its own seats.
    fn connected_seats(&self) -> [bool; 2] {
        let seats = self.cached.subscribers.lock().presence.local().seats;
        let joining = self.joining.and_then(|player| self.room().seat_of(player));
        Seat::each(|seat| seats[seat] || joining == Some(seat))
    }

    /// Hands the event to the journal. The room doesn't change yet.
    fn start_append(&mut self, event: Event, actor: Option<Uuid>, moment: Moment) -> Result<(), Problem> {
        let before = self.room();
        let entry = before.entry(event, moment.now);
        let after = self.room_after(&entry)?;
        let rematch = match entry.event {
            Event::Rematch(id) => Some(Room::open(id, fair_starts::rematch_of(&after), entry.at).map(Box::new)),
            _ => None,
        };
        let rematch = rematch.transpose().map_err(|error| self.unreadable(error))?;
        let mut pushes = self.rooms.pushes(Some(before), &after, actor, moment);
        pushes.extend(rematch.iter().flat_map(|rematch| self.rooms.pushes(None, rematch, actor, moment)));
        let append = Append::next(before, &entry, &after, rematch.as_deref(), moment).with_pushes(pushes);
        let comment = self.note.and_then(|note| note.comment.as_deref());
        let append = match (&entry.event, actor, comment) {
            (Event::Move(..), Some(author), Some(text)) => append.with_comment(author, before.turn, text),
            _ => append,
        };
        let pending = self.rooms.journal.append(append)?;
        self.loaded_mut().in_flight = Some(Box::new(InFlight { entry, after, rematch, pending }));
        Ok(())
    }

    /// Waits for the append in flight, if there is one, and broadcasts it.
    async fn finish_append(&mut self) -> Result<Appended, Problem> {
        let Some(in_flight) = &mut self.loaded_mut().in_flight else { return Ok(Appended::Stored) };
        let answer = (&mut in_flight.pending).await;
        let InFlight { entry, after, rematch, .. } = *self.loaded_mut().in_flight.take().expect("it was just awaited");
        self.cached.is_unwritable.store(answer.is_err(), Relaxed);
        let appended = answer.map_err(|_| database_is_down())?;
        if appended != Appended::Stored {
            Box::pin(self.catch_up()).await?;
            return Ok(appended);
        }
        self.rooms.bus.publish(HEADS_TOPIC, &(after.id, after.seq));
        if let Event::Sit(seat, id) | Event::Transfer(seat, id) = entry.event {
            let Some(newcomer) = self.newcomer.clone().filter(|newcomer| newcomer.player.id == id) else {
                // The player is not waiting for this commit, so their name must come from the database.
                Box::pin(self.catch_up()).await?;
                return Ok(Appended::Stored);
            };
            self.loaded_mut().seated.players[seat] = Some(newcomer.player);
            // If they were watching, they must get this state only once, after `joined`.
            if let Some(connection) = newcomer.connection {
                self.cached.subscribers.lock().remove(connection);
            }
        }
        let metrics = &self.rooms.metrics;
        metrics.moves.inc_by(matches!(entry.event, Event::Move(..)).into());
        metrics.games_finished.inc_by((after.result != self.room().result).into());
        self.broadcast(after, RoomChange::Committed);
        if let Some(rematch) = rematch {
            self.rooms.notify(&rematch, RoomChange::Opened);
        }
        Ok(Appended::Stored)
    }

    /// Applies an event that another node has stored, and any that were missed before it.
    pub(super) async fn follow(&mut self, NextEvent { entry, predecessor, .. }: NextEvent) -> Result<(), Problem> {
        let head = self.room().head();
        if predecessor == head {
            self.apply_stored(&entry).await
        } else if entry.seq <= head.seq && entry.at <= head.at {
            Ok(())
        } else {
            self.catch_up().await
        }
    }

    /// Catches up, unless nobody else can have changed the room.
    pub(super) async fn check(&mut self) -> Result<(), Problem> {
        if self.has_latest_event() { Ok(()) } else { self.catch_up().await }
    }

    fn has_latest_event(&self) -> bool {
        self.is_checked || !self.rooms.store.is_shared()
    }

    /// Reads and applies what this node has missed, or goes back if it is ahead of the database.
    pub(super) async fn catch_up(&mut self) -> Result<(), Problem> {
        let Some(missed) = self.rooms.store.events_after(self.cached.id, self.room().head()).await? else {
            return self.rewind().await;
        };
        for entry in missed {
            self.apply_stored(&entry).await?;
        }
        self.is_checked = true;
        Ok(())
    }

    /// After an error the room is not loaded, so the lock must be let go.
    async fn rewind(&mut self) -> Result<(), Problem> {
        let LockedRoom { rooms, cached, .. } = *self;
        let seq = self.room().seq;
        // A finished game is deleted whole once the host's time to keep it is over.
        let has_expired = self.room().result.is_some() && matches!(rooms.store.room(cached.id).await, Ok(None));
        if !has_expired {
            tracing::warn!(room = %cached.id, seq, "the database has lost this room's last events; going back to what is stored");
            rooms.metrics.rewound_rooms.inc();
            rooms.metrics.incidents.rewound_rooms.record();
        }
        rooms.with_subscribers(cached, Subscribers::close_for_rewind);
        *self.loaded = None;
        self.load().await?;
        rooms.notify(self.room(), RoomChange::Rewound);
        Ok(())
    }

    async fn apply_stored(&mut self, entry: &Entry) -> Result<(), Problem> {
        let after = self.room_after(entry)?;
        if after.players != self.room().players {
            self.loaded_mut().seated = self.read_seated(after.players).await?;
        }
        if let Event::Transfer(seat, _) = entry.event {
            self.rooms.with_subscribers(self.cached, |subscribers| subscribers.close_seat(seat));
        }
        self.broadcast(after, RoomChange::CaughtUp);
        Ok(())
    }

    /// Makes `after` the room's state, and tells the sockets and the observers. The state is serialised once, and once
    /// more for the owner of a secret choice.
    fn broadcast(&mut self, after: Room, change: RoomChange) {
        let was_waiting = self.room().status() == Status::Waiting;
        self.loaded_mut().room = after;
        let room = self.room();
        let now = self.rooms.now();
        let is_seating_newcomer = matches!(change, RoomChange::Committed)
            && self
                .newcomer
                .as_ref()
                .is_some_and(|newcomer| newcomer.connection.is_some() && room.seat_of(newcomer.player.id).is_some());
        self.rooms.with_subscribers(self.cached, |subscribers| {
            subscribers.receipts.read_room(room);
            if was_waiting {
                subscribers.presence.begin_game(room.changed_at);
            }
            // A newcomer's socket is not counted yet, and would show as gone. `Connection::subscribe` does this for them.
            if !is_seating_newcomer {
                subscribers.presence.read_room(room, &self.rooms.timeouts);
            }
            if subscribers.is_empty() {
                return;
            }
            let secret_owner = room.game.secret().map(|secret| secret.seat);
            let common_state = self.state_frame(None, now);
            let owners_state = secret_owner.map(|_| self.state_frame(secret_owner, now));
            let state_for = |seat| owners_state.as_deref().filter(|_| seat == secret_owner).unwrap_or(&common_state);
            // Sending the presence with the state saves a write.
            let presence = self.rooms.take_presence(subscribers, now);
            subscribers.broadcast(|seat| [state_for(seat)].into_iter().chain(presence.as_deref()));
        });
        if Seat::BOTH.into_iter().any(|seat| room.is_held(seat, now) && self.connected_seats()[seat]) {
            self.rooms.unsettled.push(self.cached.clone());
        }
        self.rooms.notify(room, change);
    }

    fn room_after(&self, entry: &Entry) -> Result<Room, StoreError> {
        let mut after = self.room().clone();
        after.apply(entry).map_err(|error| self.unreadable(error))?;
        Ok(after)
    }

    fn unreadable(&self, cause: impl ToString) -> StoreError {
        self.rooms.store.report_unreadable(self.cached.id, cause)
    }
}

impl Drop for LockedRoom<'_> {
    fn drop(&mut self) {
        if self.loaded.as_ref().is_some_and(|loaded| loaded.in_flight.is_some()) {
            self.rooms.unsettled.push(self.cached.clone());
        }
    }
}
