//! One connection's stay in one room.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use uuid::Uuid;

use super::{
    Rooms, Table, in_time,
    locked_room::Held,
    subscribers::{FrameSink, encode},
};
use crate::{
    domain::{
        ratings,
        room::{Event, FLAG_GRACE, MOST_LAG_MS, Room},
    },
    rules::Seat,
    wire::{Code, Command, Frame, Player, Problem},
};

/// It gets no frames until it has entered, and leaves when it is dropped.
pub(crate) struct Visit {
    rooms: Rooms,
    table: Arc<Table>,
    id: u64,
    seat: Option<Seat>,
    sink: Arc<dyn FrameSink>,
    is_timed: bool,
    has_entered: bool,
}

impl Rooms {
    pub(crate) fn visit(&self, room: Uuid, sink: Arc<dyn FrameSink>) -> Visit {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Relaxed);
        Visit {
            rooms: self.clone(),
            table: self.table(room),
            id,
            seat: None,
            sink,
            is_timed: false,
            has_entered: false,
        }
    }

    /// Whether a player may take a free seat. An unlisted friendly game asks the database nothing.
    async fn check_welcome(&self, room: &Room, newcomer: &Player) -> Result<(), Problem> {
        if room.settings.rated {
            ratings::check_player(newcomer)?;
        }
        let maker = room.players.into_iter().flatten().next().filter(|_| room.settings.public);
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
            self.with_audience(&table, |audience| audience.send(|seat| hears(seat).then_some(frame.as_str())));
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
        self.table.audience.lock().spectators.count()
    }

    /// Takes this player's seat or the free one, or without a player watches. `joined`, the state and who is present
    /// follow as frames. After a refusal the visit is as it was.
    pub(crate) async fn enter(&mut self, player: Option<&Player>) -> Result<(), Problem> {
        let (rooms, table) = (&self.rooms, &self.table);
        let (held, seat) = in_time(async {
            let Some(player) = player else { return Ok((Held::up_to_date(rooms, table).await?, None)) };
            let mut held = Held::take(rooms, table).await?;
            let mut welcome = Ok(());
            if held.room().seat_for(player.id).is_ok_and(|seat| held.room().players[seat].is_none()) {
                welcome = rooms.check_welcome(held.room(), player).await;
                held.newcomer = Some((player.clone(), self.id));
            }
            let sit = |room: &Room| match room.seat_for(player.id)? {
                seat if room.players[seat].is_some() => Ok(None),
                seat => welcome.clone().map(|()| Some(Event::Sit(seat, player.id))),
            };
            held.decide(rooms.now(), FLAG_GRACE, sit).await?;
            let seat = held.room().seat_for(player.id)?;
            held.rename(seat, player);
            Ok((held, Some(seat)))
        })
        .await?;

        let (now, outage_end) = (rooms.now(), rooms.0.journal.outages().last_end());
        let (joined, state) = (encode(&Frame::Joined { seat }), held.state_frame(seat, now));
        rooms.with_audience(table, |audience| {
            audience.attendance.follow(held.room(), &rooms.0.timeouts);
            audience.remove(self.id);
            audience.add(self.id, seat, self.sink.clone(), &rooms.0.gallery);
            audience.recount(|| now);
            let presence = encode(&Frame::Presence(audience.attendance.presence_for_newcomer(now, outage_end)));
            self.sink.deliver(&[&joined, &state, &presence]);
        });
        (self.seat, self.is_timed, self.has_entered) = (seat, held.room().settings.clock.is_some(), true);
        Ok(())
    }

    /// Carries out a seat's command. False for a resend, which changes nothing and is answered with the state.
    pub(crate) async fn act(&self, command: &Command) -> Result<bool, Problem> {
        let seat = self.seat.ok_or_else(|| match self.has_entered() {
            true => Code::Forbidden.because("a spectator can't play: send join to take a seat"),
            false => Code::BadRequest.because("the first frame must be join or watch"),
        })?;
        let received = self.rooms.now();
        let done = in_time(async {
            let mut held = Held::take(&self.rooms, &self.table).await?;
            let is_new = held.obey(seat, command, received).await?;
            if !is_new {
                self.sink.deliver(&[&held.state_frame(Some(seat), self.rooms.now())]);
            }
            Ok(is_new)
        })
        .await;
        self.rooms.0.strain.count_wait(self.rooms.now() - received);
        done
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
