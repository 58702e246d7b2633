//! One socket's connection to one room: joining, watching, and a seat's commands.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use uuid::Uuid;

use super::{
    cache::CachedRoom,
    frame_sink::{FrameSink, encode},
    locked_room::LockedRoom,
    service::{Rooms, with_timeout},
};
use crate::{
    domain::room::{MOST_LAG_MS, MoveNote},
    rules::{Move, Seat},
    services::storage_budget::EVENT_BYTES,
    support::limiter::try_again_soon,
    wire::{Code, Command, Joined, Player, Problem},
};

/// It gets no frames until it has joined or begun to watch, and leaves the room when it is dropped.
pub(crate) struct Connection {
    rooms: Rooms,
    cached: Arc<CachedRoom>,
    id: u64,
    sink: Arc<dyn FrameSink>,
    /// None until it has joined or begun to watch.
    subscription: Option<Subscription>,
}

#[derive(Clone, Copy)]
struct Subscription {
    /// None for a spectator.
    seat: Option<Seat>,
    is_timed: bool,
    /// The room's count when this began.
    rewinds: u32,
}

impl Rooms {
    pub(crate) fn connect(&self, room: Uuid, sink: Arc<dyn FrameSink>) -> Connection {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Relaxed);
        Connection { rooms: self.clone(), cached: self.cached(room), id, sink, subscription: None }
    }
}

impl Connection {
    pub(crate) fn is_subscribed(&self) -> bool {
        self.subscription.is_some()
    }

    /// Whether this is a seat whose lag matters.
    pub(crate) fn is_on_the_clock(&self) -> bool {
        matches!(self.subscription, Some(Subscription { seat: Some(_), is_timed: true, .. }))
    }

    /// Takes this player's seat, their reserved one, or a free one. After a refusal the connection is as it was.
    pub(crate) async fn join(&mut self, player: &Player) -> Result<(), Problem> {
        let (locked, seat) = with_timeout(self.take_seat(player)).await?;
        let subscription = self.subscribe(locked, Some(seat));
        self.subscription = Some(subscription);
        Ok(())
    }

    pub(crate) async fn watch(&mut self) -> Result<(), Problem> {
        let locked = with_timeout(LockedRoom::up_to_date(&self.rooms, &self.cached)).await?;
        let spectators = self.cached.subscribers.lock().spectators.count();
        if let Some(most) = self.rooms.limits.spectators.filter(|most| spectators >= *most) {
            return Err(try_again_soon(format!("too many spectators in this room: the limit is {most}")));
        }
        let subscription = self.subscribe(locked, None);
        self.subscription = Some(subscription);
        Ok(())
    }

    async fn take_seat(&self, player: &Player) -> Result<(LockedRoom<'_>, Seat), Problem> {
        let mut locked = LockedRoom::lock(&self.rooms, &self.cached).await?;
        locked.joining = Some(player.id);
        let seat = self.rooms.take_seat(&mut locked, player, Some(self.id)).await?;
        Ok((locked, seat))
    }

    /// Sends `joined`, the state and the presence. The room is locked meanwhile, so no state is missed or repeated.
    fn subscribe(&self, locked: LockedRoom, seat: Option<Seat>) -> Subscription {
        let rooms = &self.rooms;
        let now = rooms.now();
        let outage_end = rooms.last_outage_end();
        let joined = encode(&Joined { seat, setup: &locked.room().settings.setup });
        let state = locked.state_frame(seat, now);
        let rewinds = rooms.with_subscribers(&self.cached, |subscribers| {
            subscribers.presence.read_room(locked.room(), &rooms.timeouts);
            subscribers.receipts.read_room(locked.room());
            if let Some(seat) = seat {
                subscribers.receipts.confirm(seat, now);
            }
            subscribers.remove(self.id);
            subscribers.add(self.id, seat, self.sink.clone(), &rooms.crowd_thread);
            subscribers.recount(|| now);
            let presence = rooms.presence_frame(subscribers.presence.view_for_newcomer(now, outage_end), now);
            self.sink.deliver(&[&joined, &state, &presence]);
            subscribers.rewinds
        });
        Subscription { seat, is_timed: locked.room().settings.clock.is_some(), rewinds }
    }

    /// Carries out a seat's command. False for a resend, which changes nothing and is answered with the state.
    pub(crate) async fn act(&self, command: &Command) -> Result<bool, Problem> {
        self.act_with(command, None).await
    }

    /// Plays a move, and stores the note in the same commit. A resend changes nothing, whatever its note.
    pub(crate) async fn play_noted(&self, turn: u32, mv: Move, note: MoveNote) -> Result<(), Problem> {
        let command = Command::Move { turn: turn.into(), mv: mv.to_string() };
        self.act_with(&command, Some(&note.tidied())).await.map(drop)
    }

    async fn act_with(&self, command: &Command, note: Option<&MoveNote>) -> Result<bool, Problem> {
        let Subscription { seat, rewinds, .. } =
            self.subscription.ok_or_else(|| Code::BadRequest.because("the first frame must be join or watch"))?;
        let seat = seat.ok_or_else(|| Code::Forbidden.because("a spectator can't play: send join to take a seat"))?;
        let received_at = self.rooms.now();
        let outcome = with_timeout(async {
            let mut locked = LockedRoom::lock(&self.rooms, &self.cached).await?;
            locked.note = note;
            let is_new = locked.execute(seat, command, received_at, rewinds).await?;
            if !is_new {
                self.sink.deliver(&[&locked.state_frame(Some(seat), self.rooms.now())]);
            } else if let Some(comment) = note.and_then(|note| note.comment.as_ref())
                && let Some(author) = locked.room().players[seat]
            {
                self.rooms.limits.storage.charge(author, EVENT_BYTES + comment.len() as u64);
            }
            Ok(is_new)
        })
        .await;
        self.rooms.overload.count_command(self.rooms.now() - received_at);
        outcome
    }

    /// The other end has shown that it is alive, so it has had all that was sent.
    pub(crate) fn confirm_receipt(&self) {
        if let Some(Subscription { seat: Some(seat), .. }) = self.subscription {
            self.cached.subscribers.lock().receipts.confirm(seat, self.rooms.now());
        }
    }

    pub(crate) fn report_lag(&self, round_trip: Duration) {
        if let Some(Subscription { seat: Some(seat), .. }) = self.subscription {
            self.cached.subscribers.lock().lag_ms[seat] = round_trip.as_millis().min(MOST_LAG_MS.into()) as u16;
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.rooms.with_subscribers(&self.cached, |subscribers| subscribers.remove(self.id));
    }
}
