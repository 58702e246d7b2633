//! The rooms' part in Web Push: the pushes that commit with an event, and whether a player has seen one already.
//!
//! An open socket proves nothing, since a locked phone leaves it open and never reads it. A player has seen a state once
//! their socket has answered a ping, or said goodbye, after it.

use uuid::Uuid;

use super::{frame_sink::FrameSink, service::Rooms};
use crate::{
    domain::{
        push::{NewPush, pushes_for},
        room::{Moment, Room},
    },
    rules::Seat,
};

/// What one node knows of a push's player.
pub(crate) enum Attention {
    /// They have no socket in the room here.
    Absent,
    /// They have one, which has not answered since.
    Unconfirmed,
    Seen,
}

impl Rooms {
    /// `before` is None for a new room, and `actor` is the player whose act this is.
    pub(super) fn pushes(
        &self,
        before: Option<&Room>,
        after: &Room,
        actor: Option<Uuid>,
        moment: Moment,
    ) -> Vec<NewPush> {
        let is_subscribed = |seat: &Seat| after.players[*seat].is_some_and(|id| self.store.may_be_subscribed(id));
        let seats = Seat::BOTH.into_iter().filter(is_subscribed);
        seats.flat_map(|seat| pushes_for(seat, before, after, actor, moment)).collect()
    }

    /// It pings the sockets whose answer it waits for.
    pub(crate) fn attention_to(&self, push: &NewPush) -> Attention {
        let Some(cached) = self.cache.get(push.subject) else { return Attention::Absent };
        let mut subscribers = cached.subscribers.lock();
        let Some(seat) = subscribers.receipts.seat_of(push.player) else { return Attention::Absent };
        if subscribers.receipts.has_seen(seat, push.seq, push.at) {
            return Attention::Seen;
        }
        if subscribers.receipts.take_ping(seat, push.seq, push.at, self.now()) {
            subscribers.sinks_of(seat).for_each(FrameSink::ping);
        }
        if subscribers.presence.local().seats[seat] { Attention::Unconfirmed } else { Attention::Absent }
    }

    /// Asks a question that depends on the outages and the host's timeouts.
    pub(crate) fn at_this_moment<T>(&self, ask: impl FnOnce(Moment) -> T) -> T {
        ask(self.moment(self.now(), &self.journal.outages()))
    }
}
