//! Someone who has sat down to a game is no longer looking for one. This goes by the rooms' logs, so it holds however the
//! game began, and on whichever node.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::Lobby;
use crate::{
    domain::room::{Event, RoomListing},
    store::Seek,
    wire::{Clock, Problem},
};

/// Whether this event of a seeker's game shows that they are playing it now.
fn occupies(seeker: Uuid, game: &RoomListing, event: &Event) -> bool {
    match (game.settings.clock, event) {
        (Some(Clock::Correspondence { .. }), _) => false,
        (_, Event::Open(_) | Event::Sit(..)) | (Some(Clock::Live { .. }), Event::Move(..)) => true,
        // An untimed game may go on for days, so the opponent's move says nothing.
        (None, Event::Move(seat, ..)) => game.players[*seat] == Some(seeker),
        _ => false,
    }
}

impl Lobby {
    /// Cancels the seeks whose makers have been playing since they made them, and takes those out of `seeks`.
    pub(super) async fn cancel_seeks_of_busy_players(&self, seeks: &mut Vec<Seek>) -> Result<(), Problem> {
        if seeks.is_empty() {
            return Ok(());
        }
        let events = match self.store.events_since_seeks().await {
            // One damaged room must not stop all pairing.
            Err(error) if error.is_damage() => return Ok(()),
            events => events?,
        };
        let rooms = Vec::from_iter(HashSet::<Uuid>::from_iter(events.iter().map(|since| since.room)));
        let games = self.store.room_listings(&rooms).await?;
        let games: HashMap<Uuid, &RoomListing> = games.iter().map(|game| (game.id, game)).collect();
        let busy: HashMap<Uuid, Uuid> = events
            .iter()
            .filter(|since| games.get(&since.room).is_some_and(|game| occupies(since.maker, game, &since.event)))
            .map(|since| (since.seek, since.maker))
            .collect();
        for (seek, maker) in &busy {
            self.dismiss(*maker, *seek).await?;
        }
        seeks.retain(|seek| !busy.contains_key(&seek.id));
        Ok(())
    }
}
