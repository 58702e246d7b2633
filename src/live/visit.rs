//! One connection's stay in one room.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use tokio::{runtime::Handle, sync::mpsc};
use tokio_tungstenite::tungstenite::Utf8Bytes;
use uuid::Uuid;

use super::{
    Rooms, Table,
    audience::{OUTBOX, encode},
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

    is_timed: bool,
    /// None until it has entered.
    frames: Option<mpsc::Receiver<Utf8Bytes>>,
}

impl Rooms {
    pub(crate) fn visit(&self, room: Uuid) -> Visit {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Relaxed);
        Visit { rooms: self.clone(), table: self.table(room), id, seat: None, is_timed: false, frames: None }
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
            let frame = encode(frame);
            self.with_audience(&table, |audience| audience.send(|seat| hears(seat).then_some(&frame)));
        }
    }
}

impl Visit {
    pub(crate) fn has_entered(&self) -> bool {
        self.frames.is_some()
    }

    /// Whether this is a seat whose lag matters.
    pub(crate) fn is_on_the_clock(&self) -> bool {
        self.is_timed && self.seat.is_some()
    }

    pub(crate) fn spectators(&self) -> usize {
        self.table.audience.lock().spectators.count()
    }

    /// Where a spectator who is one of a crowd is to be served from.
    pub(crate) fn gallery(&self) -> Option<Handle> {
        let is_in_crowd = self.seat.is_none() && self.table.audience.lock().spectators.is_crowd();
        is_in_crowd.then(|| self.rooms.0.gallery.runtime().clone())
    }

    /// Takes this player's seat or the free one, or without a player watches. `joined`, the state and who is present
    /// follow as frames. After a refusal the visit is as it was.
    pub(crate) async fn enter(&mut self, player: Option<&Player>) -> Result<(), Problem> {
        let (rooms, table) = (&self.rooms, &self.table);
        let (held, seat) = in_time(async {
            let mut held = Held::up_to_date(rooms, table).await?;
            let Some(player) = player else { return Ok((held, None)) };
            held.room().seat_for(player.id)?;
            if held.room().seat_of(player.id).is_none() {
                rooms.check_welcome(held.room(), player).await?;
                held.newcomer = Some(player.clone());
                let sit = |room: &Room| {
                    let seat = room.seat_for(player.id)?;
                    Ok(room.players[seat].is_none().then_some(Event::Sit(seat, player.id)))
                };
                held.decide(rooms.now(), FLAG_GRACE, sit).await?;
            }
            let seat = held.room().seat_for(player.id)?;
            held.rename(seat, player);
            Ok((held, Some(seat)))
        })
        .await?;

        // A new queue, so that nothing sent to an earlier place in the room comes after this state, or twice.
        let ((outbox, frames), now) = (mpsc::channel(OUTBOX), rooms.now());
        let send = |frame: Frame| outbox.try_send(encode(&frame)).expect("a new queue has room");
        send(Frame::Joined { seat });
        send(Frame::State(Box::new(held.state(seat))));
        rooms.with_audience(table, |audience| {
            audience.attendance.follow(held.room(), &rooms.0.patience);
            audience.remove(self.id);
            audience.add(self.id, seat, outbox.clone(), &rooms.0.gallery);
            audience.recount(|| now);
            send(Frame::Presence(audience.attendance.presence_for_newcomer(now, rooms.0.journal.outages().last_end())));
        });
        (self.seat, self.is_timed, self.frames) = (seat, held.room().terms.clock.is_some(), Some(frames));
        Ok(())
    }

    /// Carries out a seat's command. False for a resend, which changes nothing and is answered with the state.
    pub(crate) async fn act(&self, command: &Command) -> Result<bool, Problem> {
        let seat = self.seat.ok_or_else(|| match self.has_entered() {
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
        match &mut self.frames {
            Some(frames) => frames.recv().await,
            None => std::future::pending().await,
        }
    }

    /// A frame that is already waiting.
    pub(crate) fn ready_frame(&mut self) -> Option<Utf8Bytes> {
        self.frames.as_mut()?.try_recv().ok()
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
