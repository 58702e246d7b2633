//! One connection's stay in one room.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Utf8Bytes;
use uuid::Uuid;

use super::{
    Rooms, Table,
    audience::{Member, OUTBOX, encode},
    held::Held,
    in_time,
};
use crate::{
    ratings,
    room::{Event, FLAG_GRACE, MOST_LAG_MS, Room},
    rules::Seat,
    wire::{Code, Command, Frame, Player, Problem},
};

/// It gets no frames until it has entered, and leaves when it is dropped.
pub(crate) struct Visit {
    rooms: Rooms,
    table: Arc<Table>,
    id: u64,
    seat: Option<Seat>,
    has_entered: bool,
    is_timed: bool,
    /// The sending end of `frames`, while the room's audience doesn't hold it.
    aside: Option<Member>,
    frames: mpsc::Receiver<Utf8Bytes>,
}

impl Rooms {
    pub(crate) fn visit(&self, room: Uuid) -> Visit {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let (id, (outbox, frames)) = (NEXT_ID.fetch_add(1, Relaxed), mpsc::channel(OUTBOX));
        let (rooms, table, aside) = (self.clone(), self.table(room), Some(Member { id, seat: None, outbox }));
        Visit { rooms, table, id, seat: None, has_entered: false, is_timed: false, aside, frames }
    }

    /// Whether a player may take a free seat. An unlisted friendly game asks the database nothing.
    async fn check_welcome(&self, room: &Room, newcomer: &Player) -> Result<(), Problem> {
        if room.terms.rated {
            ratings::check_player(newcomer)?;
        }
        let maker = room.players.into_iter().flatten().next().filter(|_| room.terms.public);
        match maker {
            Some(maker) if Box::pin(self.0.store.are_kept_apart(maker, newcomer.id)).await? => {
                Err(Code::Forbidden.because("this seat is not open to you; you can watch"))
            }
            _ => Ok(()),
        }
    }

    /// Sends a frame that is no part of the log to those of this node's sockets whose seat hears it.
    pub(crate) fn tell(&self, room: Uuid, frame: &Frame, hears: impl Fn(Option<Seat>) -> bool) {
        if let Some(table) = self.table_in_memory(room) {
            self.with_audience(&table, |audience| audience.send_to_some(&encode(frame), hears));
        }
    }
}

impl Visit {
    pub(crate) fn has_entered(&self) -> bool {
        self.has_entered
    }

    /// Whether this is a seat whose lag matters.
    pub(crate) fn is_on_the_clock(&self) -> bool {
        self.is_timed && self.seat.is_some()
    }

    pub(crate) fn spectators(&self) -> usize {
        self.table.audience.lock().spectators()
    }

    /// Takes this player's seat or the free one, or without a player watches. `joined`, the state and who is present
    /// follow as frames. After a refusal the visit is as it was.
    pub(crate) async fn enter(&mut self, player: Option<&Player>) -> Result<(), Problem> {
        let entered = in_time(self.try_to_enter(player)).await;
        if let Some(member) = self.aside.take_if(|_| self.has_entered) {
            self.rooms.with_audience(&self.table, |audience| audience.add(member));
        }
        entered
    }

    async fn try_to_enter(&mut self, player: Option<&Player>) -> Result<(), Problem> {
        let (rooms, table, now) = (&self.rooms, &self.table, self.rooms.now());
        let mut held = Held::up_to_date(rooms, table).await?;
        let mut seat = player.map(|player| held.room().seat_for(player.id)).transpose()?;
        if let Some(newcomer) = player.filter(|player| held.room().seat_of(player.id).is_none()) {
            rooms.check_welcome(held.room(), newcomer).await?;
        }
        // It is sent its state below, and must not get the same one as a member too.
        self.aside = self.aside.take().or_else(|| table.audience.lock().remove(self.id));
        if let Some(player) = player {
            if held.room().seat_of(player.id).is_none() {
                held.newcomer = Some(player.clone());
                let sit = |room: &Room| {
                    let seat = room.seat_for(player.id)?;
                    Ok(room.players[seat].is_none().then_some(Event::Sit(seat, player.id)))
                };
                held.decide(now, FLAG_GRACE, sit).await?;
            }
            held.rename(*seat.insert(held.room().seat_for(player.id)?), player);
        }

        // With no sending end, it was dropped as too slow, and is about to find that out.
        let Some(member) = &mut self.aside else { return Ok(()) };
        (member.seat, self.seat, self.has_entered) = (seat, seat, true);
        self.is_timed = held.room().terms.clock.is_some();
        let (member, outage_end) = (self.aside.take().expect("it is there"), rooms.0.journal.outages().last_end());
        let (outbox, state) = (member.outbox.clone(), Frame::State(Box::new(held.state(seat))));
        rooms.with_audience(table, |audience| {
            audience.attendance.follow(held.room(), &rooms.0.patience);
            audience.add(member);
            audience.recount(|| now);
            for frame in [Frame::Joined { seat }, state, Frame::Presence(audience.attendance.presence(now, outage_end))]
            {
                outbox.try_send(encode(&frame)).ok();
            }
        });
        Ok(())
    }

    /// Carries out a seat's command. False for a resend, which changes nothing and is answered with the state.
    pub(crate) async fn act(&self, command: &Command) -> Result<bool, Problem> {
        let seat = self.seat.ok_or_else(|| match self.has_entered {
            true => Code::Forbidden.because("a spectator can't play: send join to take a seat"),
            false => Code::BadRequest.because("the first frame must be join or watch"),
        })?;
        let received = self.rooms.now();
        in_time(async {
            let mut held = Held::take(&self.rooms, &self.table).await?;
            let is_new = held.obey(seat, command, received).await?;
            if !is_new {
                self.table.audience.lock().send_to(self.id, encode(&Frame::State(Box::new(held.state(Some(seat))))));
            }
            Ok(is_new)
        })
        .await
    }

    /// The next frame for this connection, or None once it has been dropped for falling behind.
    pub(crate) async fn next_frame(&mut self) -> Option<Utf8Bytes> {
        self.frames.recv().await
    }

    /// A frame that is already waiting.
    pub(crate) fn ready_frame(&mut self) -> Option<Utf8Bytes> {
        self.frames.try_recv().ok()
    }

    pub(crate) fn report_lag(&self, round_trip: std::time::Duration) {
        if let Some(seat) = self.seat {
            self.table.audience.lock().lag_ms[seat] = round_trip.as_millis().min(MOST_LAG_MS.into()) as u16;
        }
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        self.rooms.with_audience(&self.table, |audience| audience.remove(self.id));
    }
}
