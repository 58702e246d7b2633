//! Turns a queued push into its message, from what is stored at the time of sending. So it has today's names, and
//! nothing is sent that has ceased to be true.

use uuid::Uuid;

use super::{Push, sender::Outgoing};
use crate::{
    domain::{
        push::{NewPush, News, PUSH_DELAY, Wording, is_current, offer_kind, reminder_time},
        room::Room,
    },
    rules::{GameKind, Move, Seat},
    store::{PushSubscription, QueuedPush, StoreError},
    support::time::{DAY, MINUTE, Millis},
    wire::{ChallengeStatus, Clock, Player, PushKind, PushMessage},
};

/// How long a push is worth delivering, if it invites to a game with a live clock, and otherwise.
const LIVE_LIFE: Millis = 10 * MINUTE;
const SLOW_LIFE: Millis = 7 * DAY;
/// For one that asks for a move, which lives until that is due. Google's service keeps none for longer.
const LONGEST_LIFE: Millis = 28 * DAY;

pub(super) enum Composed {
    Ready(Box<(PushSubscription, Outgoing)>),
    /// The deadline has moved, and its reminder with it.
    NotBefore(Millis),
    Stale,
}

/// All that a push says.
struct Facts {
    news: News,
    game: GameKind,
    reader: Player,
    opponent: Player,
    room: Option<Uuid>,
    expires_at: Millis,
}

fn life(clock: Option<Clock>) -> Millis {
    if matches!(clock, Some(Clock::Live { .. })) { LIVE_LIFE } else { SLOW_LIFE }
}

impl Push {
    pub(super) async fn compose(&self, queued: &QueuedPush) -> Result<Composed, StoreError> {
        let push = &queued.push;
        let Some(subscription) = self.store.push_subscription(queued.subscription).await? else {
            return Ok(Composed::Stale);
        };
        let facts = if push.kind == PushKind::Challenge {
            self.challenge_facts(push).await?
        } else {
            let Some((room, seat)) = self.room_if_current(push).await? else { return Ok(Composed::Stale) };
            if let Some(time) = self.later_reminder(push, &room, seat) {
                return Ok(Composed::NotBefore(time));
            }
            self.room_facts(push, &room, seat).await?
        };
        let Some(facts) = facts.filter(|facts| facts.expires_at > self.store.now()) else { return Ok(Composed::Stale) };
        // A game with a blocked player goes on, and its clock with it.
        let is_request = matches!(facts.news, News::Challenge | News::Offer(_));
        if is_request && self.store.has_blocked(push.player, facts.opponent.id).await? {
            return Ok(Composed::Stale);
        }
        let outgoing = self.outgoing(push, &subscription, &facts).await?;
        Ok(Composed::Ready(Box::new((subscription, outgoing))))
    }

    async fn challenge_facts(&self, push: &NewPush) -> Result<Option<Facts>, StoreError> {
        let open = self.store.challenge(push.subject).await?.filter(|found| found.status == ChallengeStatus::Open);
        Ok(open.and_then(|challenge| {
            let facts = Facts {
                news: News::Challenge,
                game: challenge.wish.setup.game,
                reader: challenge.to?,
                opponent: challenge.from,
                room: None,
                expires_at: push.at + life(challenge.wish.clock),
            };
            let Some(fixture) = challenge.fixture else { return Some(facts) };
            Some(Facts {
                news: News::Fixture { has_opponent: fixture.opponent.is_some() },
                opponent: fixture.opponent.unwrap_or(facts.opponent),
                room: Some(fixture.room),
                expires_at: push.at + SLOW_LIFE,
                ..facts
            })
        }))
    }

    async fn room_if_current(&self, push: &NewPush) -> Result<Option<(Room, Seat)>, StoreError> {
        let Some(room) = self.store.room(push.subject).await? else { return Ok(None) };
        let seat = room.seat_of(push.player).filter(|seat| is_current(push.kind, push.turn, &room, *seat));
        let Some(seat) = seat else { return Ok(None) };
        let is_only_a_start = push.kind == PushKind::Start && !(room.is_slow() && room.waits_for(seat));
        if is_only_a_start && self.store.has_accepted(push.player, push.subject).await? {
            return Ok(None);
        }
        Ok(Some((room, seat)))
    }

    fn later_reminder(&self, push: &NewPush, room: &Room, seat: Seat) -> Option<Millis> {
        let time = self.rooms.at_this_moment(|moment| reminder_time(room, seat, moment))?;
        (push.kind == PushKind::Reminder && time > self.store.now() + PUSH_DELAY).then_some(time)
    }

    async fn room_facts(&self, push: &NewPush, room: &Room, seat: Seat) -> Result<Option<Facts>, StoreError> {
        let mut players = self.store.players_in_seats(room.expected_players()).await?;
        let (Some(reader), Some(opponent)) = (players[seat].take(), players[seat.other()].take()) else {
            return Ok(None);
        };
        let deadline = self.rooms.at_this_moment(|moment| room.time_to_move(seat, moment)).map(|time| time.end);
        let expires_at = match (push.kind, deadline) {
            (PushKind::End, _) => push.at + SLOW_LIFE,
            (_, Some(deadline)) => deadline.min(push.at + LONGEST_LIFE),
            (_, None) => push.at + life(room.settings.clock),
        };
        let news = match push.kind {
            PushKind::Reminder => News::Reminder { left: expires_at - self.store.now() },
            PushKind::Start => News::Start { is_my_turn: room.waits_for(seat) },
            PushKind::End => News::End { half_points: room.result.and_then(|result| result.half_points(seat)) },
            PushKind::Turn if room.moves().last().is_some_and(|last| last.mv == Move::Swap) => News::Swapped,
            kind => offer_kind(kind).map_or(News::Turn, News::Offer),
        };
        Ok(Some(Facts { news, game: room.settings.setup.game, reader, opponent, room: Some(room.id), expires_at }))
    }

    async fn outgoing(&self, push: &NewPush, to: &PushSubscription, facts: &Facts) -> Result<Outgoing, StoreError> {
        let wording = Wording {
            language: to.language,
            news: facts.news,
            game: facts.game,
            opponent: &facts.opponent.name,
            reader: self.store.is_device_shared(to).await?.then_some(facts.reader.name.as_str()),
        };
        let message = PushMessage {
            kind: push.kind,
            player: push.player,
            room: facts.room,
            challenge: (push.kind == PushKind::Challenge).then_some(push.subject),
            seq: push.seq,
            title: wording.title(),
            body: wording.body(),
            language: to.language.tag().to_owned(),
            waiting: self.store.count_waiting(push.player).await?,
        };
        Ok(Outgoing { message, life: facts.expires_at - self.store.now() })
    }
}
