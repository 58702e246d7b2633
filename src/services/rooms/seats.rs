//! Taking a seat, by a socket or without one, and calling off a room before its game has got going.

use uuid::Uuid;

use super::{
    locked_room::{LockedRoom, Newcomer},
    refusals::seat_not_open,
    service::{Rooms, with_timeout},
};
use crate::{
    domain::{
        ratings,
        room::{CallOff, Event, FLAG_GRACE, Room},
    },
    rules::Seat,
    store::Seating,
    wire::{Player, Problem, Status, TakenSeat},
};

impl Rooms {
    /// Gives the player's own seat, or has them take the one that is reserved for them, or else a free one.
    pub(super) async fn take_seat(
        &self,
        locked: &mut LockedRoom<'_>,
        player: &Player,
        connection: Option<u64>,
    ) -> Result<Seat, Problem> {
        let mut may_sit = Ok(());
        if let Some(seat) = locked.room().seat_for(player.id).ok().filter(|seat| locked.room().players[*seat].is_none())
        {
            may_sit = self.check_may_sit(locked.room(), seat, player).await;
            locked.newcomer = Some(Newcomer { player: player.clone(), connection });
        }
        let sit = |room: &Room| match room.seat_for(player.id)? {
            seat if room.players[seat].is_some() => Ok(None),
            seat => may_sit.clone().map(|()| Some(Event::Sit(seat, player.id))),
        };
        locked.actor = Some(player.id);
        locked.decide(self.now(), FLAG_GRACE, sit).await?;
        locked.room().seat_for(player.id)
    }

    /// The journal checks every seating, but a refusal there slows its whole batch, so it is checked here first.
    async fn check_may_sit(&self, room: &Room, seat: Seat, newcomer: &Player) -> Result<(), Problem> {
        if room.settings.rated {
            ratings::check_player(newcomer)?;
        }
        let players = [room.expected_players()[seat.other()], Some(newcomer.id)];
        if Box::pin(self.store.is_barred(Seating::at_join(&room.settings, players))).await?
            || Box::pin(self.is_kept_from_opener(room, seat, newcomer.id)).await?
        {
            return Err(seat_not_open());
        }
        Ok(())
    }

    /// Whoever takes a fixture's unreserved seat must be someone for whom its opener could have reserved it.
    async fn is_kept_from_opener(&self, room: &Room, seat: Seat, newcomer: Uuid) -> Result<bool, Problem> {
        if !room.is_fixture() || room.expected_players()[seat].is_some() {
            return Ok(false);
        }
        let opener = self.store.fixture_opener(room.id).await?;
        Ok(self.store.is_barred(Seating::of([opener, Some(newcomer)])).await?)
    }

    /// A socket's `join`, for a player who has no socket.
    pub(crate) async fn join(&self, id: Uuid, player: &Player) -> Result<TakenSeat, Problem> {
        let cached = self.cached(id);
        with_timeout(async {
            let mut locked = LockedRoom::lock(self, &cached).await?;
            let seat = self.take_seat(&mut locked, player, None).await?;
            let setup = locked.room().settings.setup.clone();
            Ok(TakenSeat { seat, setup, state: locked.state(Some(seat), self.now()) })
        })
        .await
    }

    /// It is refused once both seats have moved, and changes nothing in a room that is over.
    pub(crate) async fn call_off(&self, id: Uuid, why: CallOff, actor: Uuid) -> Result<(), Problem> {
        self.call_off_if(id, why, Some(actor), |room| room.result.is_none()).await
    }

    pub(crate) async fn call_off_if_waiting(&self, id: Uuid, why: CallOff, actor: Option<Uuid>) -> Result<(), Problem> {
        self.call_off_if(id, why, actor, |room| room.status() == Status::Waiting).await
    }

    async fn call_off_if(
        &self,
        id: Uuid,
        why: CallOff,
        actor: Option<Uuid>,
        applies: fn(&Room) -> bool,
    ) -> Result<(), Problem> {
        let judge = move |room: &Room| applies(room).then(|| room.judge_abort(why)).transpose();
        self.decide(id, actor, FLAG_GRACE, judge).await
    }
}
