//! The list of those who are looking for a game. A node reads and encodes it once for all who watch.

use std::{cmp::Reverse, sync::Arc};

use tokio::sync::watch;
use tokio_tungstenite::tungstenite::Utf8Bytes;
use uuid::Uuid;

use super::{Lobby, matchmaker::SEEKS_AT_ONCE, pairing::pools, polling::next_poll};
use crate::{
    domain::room::RoomListing,
    store::StoreError,
    support::time::{Millis, SECOND},
    wire::{Clock, LobbyView, Notice, OpenGame, Pool},
};

const MOST_GAMES: usize = 100;
/// More than are shown, so that stale ones don't hide the rest.
const MOST_LOOKED_AT: u32 = 1000;
const MOST_POOLS: usize = 50;
/// By then its maker has hardly stayed to play against the clock. The invitation itself still works.
const LIVE_GAME_SHOWN_FOR: Millis = 1800 * SECOND;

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
        let pools = pools.map(|((game, clock, rated), seeks)| Pool { game, clock, rated, waiting: seeks.len() as u32 });
        Ok(LobbyView { games, pools: pools.collect() })
    }

    /// The `lobby` frame, from as soon as there is one.
    pub(crate) fn watch(&self) -> watch::Receiver<Option<Utf8Bytes>> {
        let mut frames = self.frame.subscribe();
        frames.mark_changed();
        if frames.borrow().is_none() {
            self.has_new_watcher.notify_one();
        }
        frames
    }

    pub(super) async fn keep_lobby_frame_fresh(self: Arc<Self>) {
        loop {
            next_poll(&self.has_new_watcher).await;
            let frame = match self.frame.is_closed() {
                true => None,
                false => match self.view().await {
                    Ok(view) => Some(Notice::Lobby(view).encode()),
                    Err(_) => continue,
                },
            };
            self.frame.send_if_modified(|shown| std::mem::replace(shown, frame.clone()) != frame);
        }
    }
}

impl Notice {
    pub(crate) fn encode(&self) -> Utf8Bytes {
        serde_json::to_string(self).expect("a notice is plain data").into()
    }
}
