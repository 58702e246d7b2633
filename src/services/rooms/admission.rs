//! The limits on what players add to the rooms: how many unfinished ones they have, and the bytes that those store.

use uuid::Uuid;

use super::{
    refusals::no_seat,
    service::{Observer, RoomChange, Rooms},
};
use crate::{
    domain::{bots::bot_level, room::Room},
    services::{
        player_locks::PlayerGuard,
        storage_budget::{EVENT_BYTES, opening_bytes},
    },
    store::{Counted, Tx, database_is_down},
    support::limiter::try_again_soon,
    wire::{Code, Command, OfferKind, Problem},
};

/// Until a game has lost this many turns to takebacks, no budget refuses another.
const FREE_TAKEN_BACK: u32 = 200;
/// Past this many it gets no more, since its whole log is read whenever it is loaded.
const MOST_TAKEN_BACK: u32 = 6000;

/// A player's right to one more unfinished room. Their other requests for one wait until it is dropped.
#[derive(Default)]
pub(super) struct ReservedRoom {
    /// Holds the player's row, if other nodes share the database. It writes nothing.
    _tx: Option<Tx>,
    guard: Option<PlayerGuard>,
}

impl ReservedRoom {
    /// Keeps the reservation until the commit has ended, even if the request is given up.
    pub(super) async fn hold_until<T: Send + 'static>(
        self,
        commit: impl Future<Output = T> + Send + 'static,
    ) -> Result<T, Problem> {
        if self.guard.is_none() {
            return Ok(commit.await);
        }
        let held = tokio::spawn(async move {
            let _reserved = self;
            commit.await
        });
        held.await.map_err(|_| database_is_down())
    }
}

impl Rooms {
    /// The limits on asking for a new game, apart from the count.
    pub(crate) fn admit_new_room(&self, player: Uuid) -> Result<(), Problem> {
        self.limits.new_rooms.admit(&player)?;
        self.limits.storage.admit(player)?;
        if self.limits.is_on && self.overload.is_overloaded() {
            self.metrics.incidents.shed_rooms.record();
            return Err(try_again_soon("the server is too busy for new games; those under way go on"));
        }
        Ok(())
    }

    /// Refuses a player who may have no more unfinished games. It is exact while the player is locked.
    pub(crate) async fn check_room_count(&self, tx: Option<&mut Tx>, player: Uuid) -> Result<(), Problem> {
        let Some(most) = self.limits.open_rooms.filter(|_| bot_level(player).is_none()) else { return Ok(()) };
        let count = match tx {
            Some(tx) => tx.count(Counted::UnfinishedRooms, player).await?,
            None => self.general_store.count(Counted::UnfinishedRooms, player).await?,
        };
        match count < most {
            true => Ok(()),
            false => {
                Err(try_again_soon(format!("a player may have {most} unfinished games: finish or cancel one first")))
            }
        }
    }

    /// For a room that the journal stores. On SQLite no transaction may be open meanwhile, and none is needed.
    pub(super) async fn reserve_room(&self, player: Uuid) -> Result<ReservedRoom, Problem> {
        let locks = &self.limits.player_locks;
        let (guard, mut tx) = match self.limits.open_rooms {
            None => return Ok(ReservedRoom::default()),
            Some(_) if self.general_store.is_shared() => {
                let (guard, tx) = locks.begin(&self.general_store, &[player]).await?;
                (guard, Some(tx))
            }
            Some(_) => (locks.lock(&[player]).await?, None),
        };
        self.check_room_count(tx.as_mut(), player).await?;
        Ok(ReservedRoom { _tx: tx, guard: Some(guard) })
    }

    /// The limits on the commands that could add to the database without end. Keep the guard until the command is done.
    pub(crate) async fn admit_command(
        &self,
        room: Uuid,
        sender: Uuid,
        command: &Command,
    ) -> Result<Option<PlayerGuard>, Problem> {
        match command {
            _ if !self.limits.is_on => Ok(None),
            Command::Offer { kind: OfferKind::Rematch } | Command::Accept { kind: OfferKind::Rematch } => {
                Box::pin(self.admit_rematch(room, sender)).await.map(Some)
            }
            Command::Offer { kind: OfferKind::Takeback } => {
                Box::pin(self.admit_takeback(room, sender)).await.map(|()| None)
            }
            _ => Ok(None),
        }
    }

    /// A stranger's command must not lock the players, or tell of their limits.
    async fn room_of(&self, id: Uuid, sender: Uuid) -> Result<Room, Problem> {
        let room = self.room(id).await?;
        room.seat_of(sender).ok_or_else(no_seat)?;
        Ok(room)
    }

    /// The players are locked on this node only. The command may need a database connection of its own, and holding
    /// another meanwhile could deadlock the pool.
    async fn admit_rematch(&self, id: Uuid, sender: Uuid) -> Result<PlayerGuard, Problem> {
        let players = Vec::from_iter(people_in(&self.room_of(id, sender).await?));
        let guard = self.limits.player_locks.lock(&players).await?;
        // Otherwise the command opens no room, and gets the room's own answer.
        let state = self.state(id, None).await?;
        if state.result.is_some() && state.rematch.is_none() {
            let is_against_a_bot = players.len() == 1;
            for player in players {
                match is_against_a_bot {
                    true => self.limits.storage.admit_bulk(player)?,
                    false => self.limits.storage.admit(player)?,
                }
                self.check_room_count(None, player).await?;
            }
        }
        Ok(guard)
    }

    async fn admit_takeback(&self, id: Uuid, sender: Uuid) -> Result<(), Problem> {
        let room = self.room_of(id, sender).await?;
        // The turn rises with each move and takeback, so what it has beyond the moves that stand was undone.
        match room.turn.saturating_sub(room.moves().count() as u32) {
            ..FREE_TAKEN_BACK => Ok(()),
            MOST_TAKEN_BACK.. => {
                Err(Code::Forbidden.because("this game has had too many takebacks").with_cause("too_many_takebacks"))
            }
            _ => people_in(&room).try_for_each(|player| self.limits.storage.admit_bulk(player)),
        }
    }
}

/// The seated players, apart from built-in bots.
fn people_in(room: &Room) -> impl Iterator<Item = Uuid> + use<> {
    room.players.into_iter().flatten().filter(|player| bot_level(*player).is_none())
}

/// Charges what a room stores to its players' budgets, in equal parts.
pub(crate) struct RoomCharges;

impl Observer for RoomCharges {
    fn on_change(&self, rooms: &Rooms, room: &Room, change: RoomChange) {
        let bytes = match change {
            // A tournament's rooms are paid for with its entries, and a fixture's opening by its opener.
            RoomChange::Opened if room.settings.tournament.is_none() && !room.is_fixture() => {
                opening_bytes(&room.settings)
            }
            RoomChange::Committed => EVENT_BYTES,
            _ => return,
        };
        let payers = people_in(room).count() as u64;
        people_in(room).for_each(|player| rooms.limits.storage.charge(player, bytes / payers));
    }
}
