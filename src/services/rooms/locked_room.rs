//! A room under its lock: judge, append, and only then change and show.
//!
//! Any of this may be cancelled at any await. An append in flight stays with the room, for the next holder to settle.

use std::sync::Arc;

use tokio::sync::MutexGuard;

use super::{News, Rooms, Table, catch_up::HEADS, subscribers::encode};
use crate::{
    domain::room::{Circumstances, Entry, Event, FLAG_GRACE, Moment, Room},
    rules::Seat,
    store::{Append, Receipt, StoreError, database_is_down},
    support::{id::new_sortable_id, time::Millis},
    wire::{Code, Command, Frame, Player, Problem, State, Status},
};

pub(super) struct Loaded {
    pub(super) room: Room,
    players: [Option<Player>; 2],
    in_flight: Option<Box<InFlight>>,
}

struct InFlight {
    entry: Entry,
    after: Room,
    rematch: Option<Box<Room>>,
    receipt: Receipt,
}

impl Loaded {
    pub(super) fn new(room: Room, players: [Option<Player>; 2]) -> Box<Loaded> {
        Box::new(Loaded { room, players, in_flight: None })
    }
}

pub(super) struct Held<'a> {
    rooms: &'a Rooms,
    table: &'a Arc<Table>,
    loaded: MutexGuard<'a, Option<Box<Loaded>>>,
    /// The player whom an event in flight may seat, and their visit.
    pub(super) newcomer: Option<(Player, u64)>,
    /// Whether the room was read since the lock was taken.
    is_fresh: bool,
}

impl<'a> Held<'a> {
    pub(super) async fn take(rooms: &'a Rooms, table: &'a Arc<Table>) -> Result<Held<'a>, Problem> {
        // In an outage, refuse before joining the queue for the lock.
        rooms.0.journal.outages_until(rooms.now()).await?;
        let mut held = Held { rooms, table, loaded: table.loaded.lock().await, newcomer: None, is_fresh: false };
        if held.loaded.is_none() {
            Box::pin(held.load()).await?;
        }
        held.settle().await?;
        Ok(held)
    }

    /// With all that other nodes have stored, and all that time has done.
    pub(super) async fn up_to_date(rooms: &'a Rooms, table: &'a Arc<Table>) -> Result<Held<'a>, Problem> {
        let mut held = Held::take(rooms, table).await?;
        held.decide(rooms.now(), FLAG_GRACE, |_| Ok(None)).await?;
        Ok(held)
    }

    pub(super) fn room(&self) -> &Room {
        &self.loaded.as_ref().expect("a held room is loaded").room
    }

    fn loaded(&mut self) -> &mut Loaded {
        self.loaded.as_mut().expect("a held room is loaded")
    }

    pub(super) fn state(&self, viewer: Option<Seat>, now: Millis) -> State {
        let Loaded { room, players, .. } = self.loaded.as_deref().expect("a held room is loaded");
        room.state(viewer, players.clone(), now)
    }

    pub(super) fn state_frame(&self, viewer: Option<Seat>, now: Millis) -> String {
        encode(&Frame::State(Box::new(self.state(viewer, now))))
    }

    /// Keeps a seated player's name as they last gave it.
    pub(super) fn rename(&mut self, seat: Seat, player: &Player) {
        self.loaded().players[seat] = Some(player.clone());
    }

    async fn load(&mut self) -> Result<(), Problem> {
        let (store, id) = (&self.rooms.0.store, self.table.id);
        let room = store.room(id).await?.ok_or_else(|| Code::NotFound.because(format!("there is no room {id}")))?;
        let players = store.seated(room.players).await?;
        (*self.loaded, self.is_fresh) = (Some(Loaded::new(room, players)), true);
        Ok(())
    }

    /// Carries out a seat's command. False if it had been carried out before.
    pub(super) async fn obey(&mut self, seat: Seat, command: &Command, received: Millis) -> Result<bool, Problem> {
        let (rooms, table) = (self.rooms, self.table);
        let grace = if matches!(command, Command::Move { .. }) { 0 } else { FLAG_GRACE };
        if *command == Command::Claim && rooms.0.store.is_shared() {
            Box::pin(rooms.read_sightings(table)).await?;
        }
        self.decide(received, grace, |room| {
            let audience = table.audience.lock();
            let claim_in = match command {
                Command::Claim => audience.attendance.claim_in(received, rooms.0.journal.outages().last_end()),
                _ => [None; 2],
            };
            room.judge(
                seat,
                command,
                Circumstances { rematch_id: new_sortable_id(received), lag_ms: audience.lag_ms, claim_in },
            )
        })
        .await
    }

    /// Commits what time has made due, and then what `judge` decides, asking it again whenever another node got in
    /// first. False if it decides on no event.
    pub(super) async fn decide(
        &mut self,
        now: Millis,
        grace: Millis,
        judge: impl Fn(&Room) -> Result<Option<Event>, Problem>,
    ) -> Result<bool, Problem> {
        let rooms = self.rooms;
        let outages = rooms.0.journal.outages_until(now).await?;
        // A refusal never reaches the database, so only a look at the head shows that this node is behind.
        let mut knows_head = self.is_fresh || !rooms.0.store.is_shared();
        loop {
            let moment = rooms.moment(now.max(self.room().changed_at), &outages);
            let due = self.room().due(moment, grace);
            let is_verdict = due.is_none();
            let event = match due.map_or_else(|| judge(self.room()), |event| Ok(Some(event))) {
                Ok(Some(event)) => event,
                unchanged if knows_head => return unchanged.map(|_| false),
                _ => {
                    Box::pin(self.catch_up()).await?;
                    knows_head = true;
                    continue;
                }
            };
            self.launch(event, moment)?;
            if self.settle().await? && is_verdict {
                return Ok(true);
            }
        }
    }

    fn launch(&mut self, event: Event, moment: Moment) -> Result<(), Problem> {
        let before = self.room();
        let (entry, mut after) = (before.entry(event, moment.now), before.clone());
        after.apply(&entry).map_err(|error| self.unreadable(error))?;
        let rematch = match entry.event {
            Event::Rematch(id) => Some(Room::open(id, after.rematch_settings(), entry.at).map(Box::new)),
            _ => None,
        };
        let rematch = rematch.transpose().map_err(|error| self.unreadable(error))?;
        let receipt = self.rooms.0.journal.append(Append::next(before, &entry, &after, rematch.as_deref(), moment))?;
        self.loaded().in_flight = Some(Box::new(InFlight { entry, after, rematch, receipt }));
        Ok(())
    }

    /// Waits for the append in flight, if there is one. False if another node's event took its place.
    async fn settle(&mut self) -> Result<bool, Problem> {
        let Some(in_flight) = &mut self.loaded().in_flight else { return Ok(true) };
        let stored = (&mut in_flight.receipt).await;
        let InFlight { entry, after, rematch, .. } = *self.loaded().in_flight.take().expect("it was just awaited");
        if !stored.map_err(|_| database_is_down())? {
            return Box::pin(self.catch_up()).await.map(|()| false);
        }
        self.rooms.0.bus.publish(HEADS, &(after.id, after.seq));
        if let Event::Sit(seat, id) = entry.event {
            match self.newcomer.clone().filter(|(player, _)| player.id == id) {
                Some((player, visit)) => {
                    self.rename(seat, &player);
                    // If it was watching, it gets this state once, after `joined`.
                    self.table.audience.lock().remove(visit);
                }
                // Its joiner gave up waiting, and took the name along.
                None => return Box::pin(self.catch_up()).await.map(|()| true),
            }
        }
        let metrics = &self.rooms.0.metrics;
        metrics.moves.inc_by(matches!(entry.event, Event::Move(..)).into());
        metrics.games_finished.inc_by((after.result != self.room().result).into());
        self.show(after, News::Committed);
        rematch.inspect(|room| self.rooms.announce(room));
        Ok(true)
    }

    /// Shows an event that another node has stored, and any that were missed before it.
    pub(super) async fn follow(&mut self, entry: Entry) -> Result<(), Problem> {
        match entry.seq.saturating_sub(self.room().seq) {
            0 => Ok(()),
            1 => self.show_stored(&entry).await,
            _ => self.catch_up().await,
        }
    }

    /// Reads and shows what this node has missed.
    async fn catch_up(&mut self) -> Result<(), Problem> {
        for entry in self.rooms.0.store.events_after(self.table.id, self.room().seq).await? {
            self.show_stored(&entry).await?;
        }
        Ok(())
    }

    async fn show_stored(&mut self, entry: &Entry) -> Result<(), Problem> {
        let mut after = self.room().clone();
        after.apply(entry).map_err(|error| self.unreadable(error))?;
        if after.players != self.room().players {
            self.loaded().players = self.rooms.0.store.seated(after.players).await?;
        }
        self.show(after, News::CaughtUp);
        Ok(())
    }

    /// Makes a stored event's result the room's state, serialised once for all but the owner of a secret.
    fn show(&mut self, after: Room, news: News) {
        let has_begun = self.room().status() == Status::Waiting;
        self.loaded().room = after;
        let (room, now) = (self.room(), self.rooms.now());
        let frame = |viewer| self.state_frame(viewer, now);
        // Their socket is not counted yet, so they would be shown as gone. They follow the room as they enter.
        let is_seated = |(player, _): &(Player, u64)| room.seat_of(player.id).is_some();
        let is_seating = matches!(news, News::Committed) && self.newcomer.as_ref().is_some_and(is_seated);
        self.rooms.with_audience(self.table, |audience| {
            if has_begun {
                audience.attendance.begin_game(room.changed_at);
            }
            if !is_seating {
                audience.attendance.follow(room, &self.rooms.0.timeouts);
            }
            if !audience.is_empty() {
                let owner = room.game.secret().map(|secret| secret.seat);
                let (common, own) = (frame(None), owner.map(|_| frame(owner)));
                // News of who is there rides along, which saves a write.
                let presence = audience.take_presence(now, || self.rooms.0.journal.outages().last_end());
                let state_for = |seat| own.as_deref().filter(|_| seat == owner).unwrap_or(&common);
                audience.send(|seat| [state_for(seat)].into_iter().chain(presence.as_deref()));
            }
        });
        self.rooms.notify(room, news);
    }

    fn unreadable(&self, cause: impl ToString) -> StoreError {
        StoreError::Unreadable { room: self.table.id, cause: cause.to_string() }
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        if self.loaded.as_ref().is_some_and(|loaded| loaded.in_flight.is_some()) {
            self.rooms.0.unsettled.lock().push(self.table.clone());
        }
    }
}
