//! Who is playing now. It is read from the database, and so covers every node.

use std::{cmp::Reverse, collections::HashSet};

use super::Overview;
use crate::{
    domain::bots::bot_level,
    store::RoomActivity,
    support::{
        heavy_reads::Reader,
        time::{MINUTE, Millis},
    },
    wire::{GameUnderWay, PlayingNow, Problem},
};

/// A move updates no row, so there is no index by last move, and each room must be looked at.
const MOST_LOOKED_AT: usize = 10_000;
const ROOMS_IN_A_TURN: usize = 500;
const MOST_SHOWN: usize = 30;
const ACTIVE_FOR: Millis = 10 * MINUTE;

impl Overview {
    pub(crate) async fn playing_now(&self, reader: Reader) -> Result<PlayingNow, Problem> {
        let store = self.store.clone();
        let read_ids = async move { Ok(store.rooms_in_play(MOST_LOOKED_AT as u32 + 1).await?) };
        let mut ids = self.heavy_reads.in_turn(reader, read_ids).await?;
        let has_more = ids.len() > MOST_LOOKED_AT;
        ids.truncate(MOST_LOOKED_AT);

        let mut rooms = Vec::<RoomActivity>::new();
        for page in ids.chunks(ROOMS_IN_A_TURN) {
            let store = self.store.clone();
            let page = page.to_vec();
            rooms.extend(self.heavy_reads.in_turn(reader, async move { Ok(store.room_activity(&page).await?) }).await?);
        }
        rooms.sort_unstable_by_key(|room| Reverse((room.active_at, room.id)));

        let since = self.store.now() - ACTIVE_FOR;
        let active = &rooms[..rooms.partition_point(|room| room.active_at >= since)];
        let players = active.iter().flat_map(|room| room.players).filter(|player| bot_level(*player).is_none());
        let active_players = players.collect::<HashSet<_>>().len() as u32;
        let shown = Vec::from_iter(rooms.iter().filter(|room| !room.is_free_play).take(MOST_SHOWN));
        Ok(PlayingNow {
            games_under_way: rooms.len() as u32,
            has_more,
            active_games: active.len() as u32,
            active_players,
            games: self.describe(&shown).await?,
        })
    }

    async fn describe(&self, rooms: &[&RoomActivity]) -> Result<Vec<GameUnderWay>, Problem> {
        let ids = Vec::from_iter(rooms.iter().map(|room| room.id));
        let seated = Vec::from_iter(rooms.iter().flat_map(|room| room.players));
        let listings = self.store.room_listings(&ids).await?;
        let players = self.store.players(seated).await?;
        let calendar = self.store.calendar();
        let games = rooms.iter().filter_map(|room| {
            let settings = &listings.iter().find(|listing| listing.id == room.id)?.settings;
            Some(GameUnderWay {
                id: room.is_listed.then_some(room.id),
                game: settings.setup.game,
                clock: settings.clock,
                players: room.players.map(|id| players.get(&id).cloned()),
                last_move_at: room.last_move_at.map(|at| calendar.timestamp(at)),
            })
        });
        Ok(games.collect())
    }
}
