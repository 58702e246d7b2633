//! The list of those who are looking for a game. A node reads it once for all who watch.

use std::{cmp::Reverse, sync::Arc};

use uuid::Uuid;

use super::{
    Lobby,
    matchmaker::SEEKS_AT_ONCE,
    pairing::{PoolKey, pools},
    polling::next_poll,
    watchers::Watching,
};
use crate::{
    domain::room::RoomListing,
    services::rooms::FrameSink,
    store::StoreError,
    support::time::{MINUTE, Millis},
    wire::{Clock, LobbyView, OpenGame, Pool},
};

const MOST_GAMES: usize = 100;
/// More than are shown, so that stale ones don't hide the rest.
const MOST_LOOKED_AT: u32 = 1000;
const MOST_POOLS: usize = 50;
/// By then its maker has hardly stayed to play against the clock. The invitation itself still works.
const LIVE_GAME_SHOWN_FOR: Millis = 30 * MINUTE;

impl Lobby {
    pub(crate) async fn view(&self) -> Result<LobbyView, StoreError> {
        let store = &self.store;
        let now = self.store.now();
        let is_stale = |room: &RoomListing| {
            matches!(room.settings.clock, Some(Clock::Live { .. })) && room.opened_at + LIVE_GAME_SHOWN_FOR < now
        };
        let mut rooms = Vec::new();
        for ids in store.open_games(MOST_LOOKED_AT).await?.chunks(MOST_GAMES) {
            let read = store.room_listings(ids).await?.into_iter();
            rooms.extend(
                read.filter(|room| room.players.contains(&None) && !is_stale(room)).take(MOST_GAMES - rooms.len()),
            );
            if rooms.len() == MOST_GAMES {
                break;
            }
        }
        let makers: Vec<Uuid> = rooms.iter().flat_map(|room| room.players).flatten().collect();
        let players = store.players(makers.clone()).await?;
        let ratings = store.ratings(makers).await?;
        let games = rooms.iter().map(|room| OpenGame {
            room: room.summary(room.players.map(|id| players.get(&id?).cloned()), &store.calendar()),
            rating: room.players.iter().find_map(|id| Some(ratings.get(&((*id)?, room.settings.setup.game))?.shown())),
        });
        let games = games.collect();

        let seeks = store.open_seeks(SEEKS_AT_ONCE).await?;
        let mut pools = Vec::from_iter(pools(&seeks));
        pools.sort_by_key(|(_, seeks)| (Reverse(seeks.len()), seeks[0].created_at, seeks[0].id));
        let pools = pools.into_iter().take(MOST_POOLS);
        let pools = pools.map(|(PoolKey { game, clock, rated, fair_start }, seeks)| Pool {
            game,
            clock,
            rated,
            fair_start,
            waiting: seeks.len() as u32,
        });
        Ok(LobbyView { games, pools: pools.collect() })
    }

    /// Sends the lobby as soon as there is one, and then each change: alone, or as the whole lobby again.
    pub(crate) fn watch(&self, sink: Arc<dyn FrameSink>, wants_changes: bool) -> Watching {
        self.watchers.add(sink, wants_changes)
    }

    pub(super) async fn keep_lobby_fresh(self: Arc<Self>) {
        loop {
            next_poll(&self.watchers.has_newcomer).await;
            if !self.watchers.forget_if_idle()
                && let Ok(view) = self.view().await
            {
                self.watchers.publish(view);
            }
        }
    }
}
