//! What changes to players do to rooms: new names, rematches that may no longer be, and seats that are left.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use uuid::Uuid;

use super::{
    cache::{CachedRoom, LoadedRoom},
    locked_room::LockedRoom,
    service::{BACKGROUND_CONCURRENCY, Rooms, with_timeout},
};
use crate::{
    domain::room::{CallOff, Event, FLAG_GRACE, Room},
    rules::{Outcome, Reason},
    services::player_changes::{Changed, Follower},
    store::database_is_down,
    wire::{Code, Command, Problem},
};

fn is_affected(loaded: Option<&LoadedRoom>, changed: &Changed) -> bool {
    let mut seated = loaded.into_iter().flat_map(|loaded| loaded.room.players).flatten();
    seated.any(|player| changed.players.contains(&player) || changed.blockers.contains(&player))
}

impl Follower for Rooms {
    async fn on_player_changes(&self, changed: &Changed) -> Result<(), Problem> {
        if changed.players.is_empty() && changed.blockers.is_empty() {
            return Ok(());
        }
        let mut rooms = self.cache.all();
        // A room that is locked may be reading its players, or seating one, from before the change.
        rooms.retain(|room| room.loaded.try_lock().ok().is_none_or(|loaded| is_affected(loaded.as_deref(), changed)));
        let refreshes = stream::iter(rooms).map(|room| async move {
            with_timeout(self.refresh_if_affected(&room, changed)).await.is_ok() || self.is_damaged(room.id).await
        });
        let outcomes: Vec<bool> = refreshes.buffer_unordered(BACKGROUND_CONCURRENCY).collect().await;
        if outcomes.contains(&false) { Err(database_is_down()) } else { Ok(()) }
    }
}

impl Rooms {
    async fn refresh_if_affected(&self, room: &Arc<CachedRoom>, changed: &Changed) -> Result<(), Problem> {
        if !is_affected(room.loaded.lock().await.as_deref(), changed) {
            return Ok(());
        }
        let mut locked = LockedRoom::lock(self, room).await?;
        locked.refresh_players().await?;
        locked.commit_due().await
    }

    /// Passes a leaving player's seat to their heir, in a finished room too. If it can't pass, the game is given up.
    pub(crate) async fn vacate_seat(&self, id: Uuid, player: Uuid, heir: Option<Uuid>) -> Result<(), Problem> {
        match self.try_to_vacate(id, player, heir).await {
            // A damaged game can't be played either. If it is repaired, it is abandoned in time.
            Err(_) if self.is_damaged(id).await => Ok(()),
            outcome => outcome,
        }
    }

    async fn try_to_vacate(&self, id: Uuid, player: Uuid, heir: Option<Uuid>) -> Result<(), Problem> {
        let room = self.room(id).await?;
        let Some(seat) = room.expected_seat_of(player) else { return Ok(()) };
        // The guest is still an entrant only if the heir has entered too.
        let stays_with_entry = match room.settings.tournament.filter(|_| heir.is_some()) {
            Some(tournament) => self.general_store.is_entrant(tournament, player).await?,
            None => false,
        };
        match heir.filter(|_| !stays_with_entry) {
            Some(heir) if room.expected_seat_of(heir).is_some() => {
                return self.end(id, Outcome::no_winner(Reason::Aborted)).await;
            }
            Some(heir) => match self.transfer_seat(id, player, heir).await {
                // The heir has been banned or deleted meanwhile.
                Err(refusal) if refusal.code == Code::Forbidden => {}
                outcome => return outcome,
            },
            None => {}
        }
        if room.is_fixture() {
            self.call_off_if_waiting(id, CallOff::Cancelled, None).await?;
        }
        if self.act(id, seat, &Command::Abort).await.is_err()
            && let Err(problem) = self.act(id, seat, &Command::Resign).await
            && problem.code != Code::NotPlaying
        {
            return Err(problem);
        }
        Ok(())
    }

    async fn transfer_seat(&self, id: Uuid, from: Uuid, to: Uuid) -> Result<(), Problem> {
        let transfer = |room: &Room| Ok(room.expected_seat_of(from).map(|seat| Event::Transfer(seat, to)));
        self.decide(id, None, FLAG_GRACE, transfer).await
    }
}
