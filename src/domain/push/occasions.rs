//! Which pushes a change to a room causes, and whether one that has waited is still true.

use uuid::Uuid;

use crate::{
    domain::room::{Moment, Room},
    rules::Seat,
    support::time::{DAY, Millis},
    wire::{OfferKind, PushKind, Status},
};

/// A push waits this long, so that every node can look for its player's socket, and a page that is opening can connect.
pub(crate) const PUSH_DELAY: Millis = 1500;
/// A reminder comes when a quarter of the time for a move is left, or this much if that is less.
const LONGEST_NOTICE: Millis = 3 * DAY;

const OFFERS: [(OfferKind, PushKind); 3] = [
    (OfferKind::Draw, PushKind::DrawOffer),
    (OfferKind::Takeback, PushKind::TakebackOffer),
    (OfferKind::Rematch, PushKind::RematchOffer),
];

/// A push for each of one player's devices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NewPush {
    pub player: Uuid,
    pub kind: PushKind,
    /// A room, or a challenge.
    pub subject: Uuid,
    pub seq: u32,
    pub turn: u32,
    /// A player who is in the room at this time or later needs no push.
    pub at: Millis,
}

impl NewPush {
    fn about(room: &Room, player: Uuid, kind: PushKind, at: Millis) -> NewPush {
        NewPush { player, kind, subject: room.id, seq: room.seq, turn: room.turn, at }
    }

    pub(crate) fn challenge(id: Uuid, target: Uuid, at: Millis) -> NewPush {
        NewPush { player: target, kind: PushKind::Challenge, subject: id, seq: 0, turn: 0, at }
    }
}

pub(crate) fn offer_kind(kind: PushKind) -> Option<OfferKind> {
    OFFERS.into_iter().find(|(_, push)| *push == kind).map(|(offer, _)| offer)
}

/// The pushes for one seat. `before` is None for a new room, and `actor` is the player whose act this is.
pub(crate) fn pushes_for(
    seat: Seat,
    before: Option<&Room>,
    after: &Room,
    actor: Option<Uuid>,
    moment: Moment,
) -> Vec<NewPush> {
    let Some(player) = after.players[seat] else { return Vec::new() };
    // A move that earns another turn may have come from the outbox, with no socket to see that.
    let kind = news_for(seat, before, after).filter(|kind| *kind == PushKind::Turn || actor != Some(player));
    let news = kind.map(|kind| NewPush::about(after, player, kind, after.changed_at));
    let earlier = before.and_then(|before| reminder(before, seat, moment));
    let is_new = |new: &NewPush| earlier.is_none_or(|old| (old.player, old.at) != (new.player, new.at));
    news.into_iter().chain(reminder(after, seat, moment).filter(is_new)).collect()
}

/// One event is one piece of news.
fn news_for(seat: Seat, before: Option<&Room>, after: &Room) -> Option<PushKind> {
    if after.is_fixture() && after.result.is_some() && before.is_some_and(|before| before.result.is_none()) {
        return Some(PushKind::End);
    }
    let Some(before) = before.filter(|before| before.status() != Status::Waiting) else {
        // Outside a tournament, a game against a bot begins only because its player asked.
        let is_asked_for = after.bot_in(seat.other()).is_some() && after.settings.tournament.is_none();
        return (after.status() == Status::Playing && !is_asked_for).then_some(PushKind::Start);
    };
    if before.result.is_none() && after.result.is_some() {
        return Some(PushKind::End);
    }
    if after.is_slow() && after.waits_for(seat) && after.turn != before.turn {
        return Some(PushKind::Turn);
    }
    let stands = |room: &Room, offer| room.offerer(offer) == Some(seat.other());
    OFFERS.into_iter().find(|(offer, _)| stands(after, *offer) && !stands(before, *offer)).map(|(_, kind)| kind)
}

pub(crate) fn reminder_time(room: &Room, seat: Seat, moment: Moment) -> Option<Millis> {
    let time = room.time_to_move(seat, moment)?;
    Some(time.end - ((time.end - time.start) / 4).min(LONGEST_NOTICE))
}

/// The reminder that this seat has yet to get.
pub(crate) fn reminder(room: &Room, seat: Seat, moment: Moment) -> Option<NewPush> {
    let due_at = reminder_time(room, seat, moment).filter(|at| *at > moment.now)?;
    Some(NewPush::about(room, room.players[seat]?, PushKind::Reminder, due_at - PUSH_DELAY))
}

/// Whether a push that was queued in `turn` still says something true and useful.
pub(crate) fn is_current(kind: PushKind, turn: u32, room: &Room, seat: Seat) -> bool {
    match kind {
        PushKind::Turn | PushKind::Reminder => room.waits_for(seat) && room.turn == turn,
        PushKind::Start => {
            let has_turn_push = room.is_slow() && room.waits_for(seat) && room.turn != turn;
            room.status() == Status::Playing && !room.has_moved(seat) && !has_turn_push
        }
        PushKind::End => room.result.is_some(),
        _ => offer_kind(kind).is_some_and(|offer| room.offerer(offer) == Some(seat.other())),
    }
}
