//! Stored matches, read from the log and its indexes.

mod check;
mod classify;
mod export;
mod filter;
mod import;
mod import_log;
mod one_match;
mod opponents;
mod progress;
mod repair;

use std::sync::Arc;

pub(crate) use check::{Fault, check_everything};
pub(crate) use export::export_everything;
pub(super) use export::{MatchPages, lines_of, with_players};
pub(crate) use repair::{UnknownEvents, repair_everything};
use uuid::Uuid;

use crate::{
    services::{players::no_player, rooms::Rooms, settings::Settings},
    store::{RoomList, Store, Tally, Visibility},
    support::{
        heavy_reads::{HeavyReads, Reader},
        paging::{cut_page, page_size, read_id_cursor, write_cursor, write_id_cursor},
    },
    wire::{MatchFilter, MatchPage, Problem, PublicRoomFilter, RoomPage, Totals, TotalsFilter},
};

#[derive(Clone)]
pub(crate) struct History {
    store: Store,
    rooms: Rooms,
    pub(super) heavy_reads: Arc<HeavyReads>,
    settings: Arc<Settings>,
}

impl History {
    pub(crate) fn new(store: Store, rooms: Rooms, heavy_reads: Arc<HeavyReads>, settings: Arc<Settings>) -> History {
        History { store, rooms, heavy_reads, settings }
    }

    fn visibility(&self, caller: Option<Uuid>) -> Visibility {
        Visibility { caller, only_listed: !self.settings.current().lists_all_matches }
    }

    /// A page is short by the matches that can't be read.
    pub(crate) async fn matches(&self, filter: &MatchFilter, reader: Reader) -> Result<MatchPage, Problem> {
        let size = page_size(filter.limit)?;
        let query = filter::query(filter, self.visibility(reader.player), &self.store.calendar())?;
        let store = self.store.clone();
        let search = async move { Ok(store.matches(&query, size + 1).await?) };
        let mut found = self.heavy_reads.in_turn(reader, search).await?;
        let next = cut_page(&mut found, size, |(key, _)| write_cursor(*key));
        Ok(MatchPage { next, matches: found.into_iter().filter_map(|(_, summary)| summary).collect() })
    }

    pub(crate) async fn public_rooms(&self, filter: PublicRoomFilter) -> Result<RoomPage, Problem> {
        let PublicRoomFilter { free_play, limit, cursor } = filter;
        self.unfinished_rooms(RoomList::Public { free_play }, limit, cursor.as_deref()).await
    }

    pub(crate) async fn rooms_of(
        &self,
        player: Uuid,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<RoomPage, Problem> {
        self.unfinished_rooms(RoomList::Of(player), limit, cursor).await
    }

    async fn unfinished_rooms(
        &self,
        list: RoomList,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<RoomPage, Problem> {
        let size = page_size(limit)?;
        let before = read_id_cursor(cursor)?;
        let mut ids = self.store.unfinished_rooms(list, before, size + 1).await?;
        let next = cut_page(&mut ids, size, |id| write_id_cursor(*id));
        let listings = self.store.room_listings(&ids).await?;
        let seated: Vec<Uuid> = listings.iter().flat_map(|room| room.players).flatten().collect();
        let players = self.store.players(seated).await?;
        let calendar = self.store.calendar();
        let rooms =
            listings.iter().map(|room| room.summary(room.players.map(|id| players.get(&id?).cloned()), &calendar));
        Ok(RoomPage { rooms: rooms.collect(), next })
    }

    pub(crate) async fn totals(&self, player: Uuid, wanted: TotalsFilter, reader: Reader) -> Result<Totals, Problem> {
        let TotalsFilter { opponent, game, result, rated, tournament, free_play, since, until } = wanted;
        let matches = MatchFilter {
            player: Some(player),
            opponent,
            game,
            result,
            rated,
            tournament,
            free_play,
            since,
            until,
            ..MatchFilter::default()
        };
        let query = filter::query(&matches, self.visibility(reader.player), &self.store.calendar())?;
        let known = self.store.players([player].into_iter().chain(opponent)).await?;
        let named = |id| known.get(&id).cloned().ok_or_else(|| no_player(id));
        let named_player = named(player)?;
        let named_opponent = opponent.map(named).transpose()?;
        if self.store.is_hidden_from(player, reader.player).await? {
            return Err(no_player(player));
        }
        // A player's own history names a pupil whom they have played.
        if let Some(opponent) = opponent
            && !(reader.player == Some(player) && self.store.has_played(player, opponent).await?)
            && self.store.is_hidden_from(opponent, reader.player).await?
        {
            return Err(no_player(opponent));
        }
        let mut tally = Tally::new(player, query);
        loop {
            if let Some(games) = tally.totals() {
                return Ok(Totals { player: named_player, opponent: named_opponent, games });
            }
            let store = self.store.clone();
            tally = self.heavy_reads.in_turn(reader, async move { Ok(store.count_on(tally).await?) }).await?;
        }
    }
}
