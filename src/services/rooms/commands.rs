//! Reading and changing a room without a connection to it, as REST, the bots and tournaments do.

use uuid::Uuid;

use super::{
    cache::LoadedRoom,
    frame_sink::encode,
    locked_room::LockedRoom,
    refusals::no_seat,
    service::{Rooms, with_timeout},
};
use crate::{
    domain::room::{Event, FLAG_GRACE, Room},
    rules::{Outcome, Seat},
    support::time::Millis,
    wire::{Command, Frame, Problem, State},
};

impl Rooms {
    /// The room as it stands, with any secret choice: not for showing as it is.
    pub(crate) async fn room(&self, id: Uuid) -> Result<Room, Problem> {
        let cached = self.cached(id);
        let locked = with_timeout(LockedRoom::up_to_date(self, &cached)).await?;
        Ok(locked.room().clone())
    }

    /// The room as this player, or a spectator, sees it.
    pub(crate) async fn state(&self, id: Uuid, viewer: Option<Uuid>) -> Result<State, Problem> {
        let cached = self.cached(id);
        let locked = with_timeout(LockedRoom::up_to_date(self, &cached)).await?;
        let seat = viewer.and_then(|viewer| locked.room().seat_of(viewer));
        Ok(locked.state(seat, self.now()))
    }

    /// The room, and what a spectator sees of it at the same moment.
    pub(crate) async fn room_and_state(&self, id: Uuid) -> Result<(Room, State), Problem> {
        let cached = self.cached(id);
        let locked = with_timeout(LockedRoom::up_to_date(self, &cached)).await?;
        Ok((locked.room().clone(), locked.state(None, self.now())))
    }

    /// The room as it is stored, if memory has it so. It neither waits for the room's lock nor changes the room. A
    /// finished room is not given, since it may have been deleted.
    pub(crate) async fn unfinished_in_memory(&self, id: Uuid) -> Option<Room> {
        let cached = self.cache.get(id)?;
        let room = match cached.loaded.try_lock().ok()?.as_deref()? {
            LoadedRoom { room, in_flight: None, .. } if room.result.is_none() => room.clone(),
            _ => return None,
        };
        let stale = self.general_store.rooms_not_at(&[(id, room.head())]).await.ok()?;
        stale.is_empty().then_some(room)
    }

    /// Carries out a command for a seat, with all the checks that a socket's command gets.
    pub(crate) async fn act(&self, id: Uuid, seat: Seat, command: &Command) -> Result<(), Problem> {
        let received_at = self.now();
        let cached = self.cached(id);
        let rewinds = cached.subscribers.lock().rewinds;
        with_timeout(async {
            let mut locked = LockedRoom::lock(self, &cached).await?;
            locked.execute(seat, command, received_at, rewinds).await.map(drop)
        })
        .await
    }

    /// Carries out a command for a player's seat, within a socket's limits, and gives the state after it.
    pub(crate) async fn act_as(
        &self,
        id: Uuid,
        player: Uuid,
        command: &Command,
        required_turn: Option<u32>,
    ) -> Result<State, Problem> {
        let received_at = self.now();
        let cached = self.cached(id);
        let rewinds = cached.subscribers.lock().rewinds;
        let _locked_players = self.admit_command(id, player, command).await?;
        let state = with_timeout(async {
            let mut locked = LockedRoom::lock(self, &cached).await?;
            // The seat may have been taken through another node.
            if locked.room().seat_of(player).is_none() {
                locked.check().await?;
            }
            let seat = locked.room().seat_of(player).ok_or_else(no_seat)?;
            locked.required_turn = required_turn;
            locked.execute(seat, command, received_at, rewinds).await?;
            Ok(locked.state(Some(seat), self.now()))
        })
        .await;
        self.overload.count_command(self.now() - received_at);
        state
    }

    /// Ends a game from outside, unless it is over already.
    pub(crate) async fn end(&self, id: Uuid, outcome: Outcome) -> Result<(), Problem> {
        let end = |room: &Room| Ok(room.result.is_none().then_some(Event::End(outcome)));
        self.decide(id, None, 0, end).await
    }

    /// Charges a seat nothing for this much of its wait, if that turn still wants its move.
    pub(crate) async fn excuse(&self, id: Uuid, seat: Seat, turn: u32, wait: Millis) -> Result<(), Problem> {
        let excuse = |room: &Room| Ok((room.turn == turn && room.waits_for(seat)).then_some(Event::Excuse(seat, wait)));
        self.decide(id, None, FLAG_GRACE, excuse).await
    }

    /// Locks a room for one [`LockedRoom::decide`]. `actor` is the player whose act it is, if it is anyone's.
    pub(super) async fn decide(
        &self,
        id: Uuid,
        actor: Option<Uuid>,
        flag_grace: Millis,
        judge: impl Fn(&Room) -> Result<Option<Event>, Problem>,
    ) -> Result<(), Problem> {
        let cached = self.cached(id);
        with_timeout(async {
            let mut locked = LockedRoom::lock(self, &cached).await?;
            locked.actor = actor;
            locked.decide(self.now(), flag_grace, judge).await.map(drop)
        })
        .await
    }

    /// Sends a frame that is no part of the log to this node's sockets in the room, for the seats that may have it.
    pub(crate) fn send_frame(&self, id: Uuid, frame: &Frame, is_for: impl Fn(Option<Seat>) -> bool) {
        let Some(cached) = self.cache.get(id) else { return };
        let frame = encode(frame);
        self.with_subscribers(&cached, |subscribers| {
            subscribers.broadcast(|seat| is_for(seat).then_some(frame.as_str()));
        });
    }
}
