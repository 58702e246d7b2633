//! Stored matches, read from the log and its indexes and never from the rooms in memory.

mod check;
mod export;
mod filter;
mod import;

use uuid::Uuid;

use crate::{
    domain::{
        record,
        replay::{every_standing, standing_after},
        room::Room,
    },
    store::{RoomList, Store, StoreError, Visibility},
    support::{
        paging::{cut_page, page_size, read_cursor, write_cursor},
        time::Millis,
    },
    wire::{
        Code, Match, MatchFilter, MatchPage, MatchSummary, Player, Problem, Replay, RoomPage, Standing, Status, Totals,
    },
};

#[derive(Clone)]
pub(crate) struct History {
    store: Store,
    lists_all_matches: bool,
}

fn sort_key(summary: &MatchSummary) -> (Millis, Uuid) {
    (summary.finished_at.as_millisecond(), summary.id)
}

impl History {
    pub(crate) fn new(store: Store) -> History {
        History { store, lists_all_matches: false }
    }

    /// Whether everyone's lists hold every finished match, and not only the public and rated ones.
    pub(crate) fn listing_all_matches(self, lists_all_matches: bool) -> History {
        History { lists_all_matches, ..self }
    }

    fn visibility(&self, caller: Option<Uuid>) -> Visibility {
        if self.lists_all_matches { Visibility::All } else { Visibility::Listed { and_own: caller } }
    }

    pub(crate) async fn matches(&self, filter: &MatchFilter, caller: Option<Uuid>) -> Result<MatchPage, Problem> {
        let size = page_size(filter.limit)?;
        let mut matches = self.store.matches(&filter::query(filter, self.visibility(caller))?, size + 1).await?;
        Ok(MatchPage { next: cut_page(&mut matches, size, |last| write_cursor(sort_key(last))), matches })
    }

    pub(crate) async fn one_match(&self, id: Uuid) -> Result<Match, Problem> {
        let room =
            self.store.room(id).await?.ok_or_else(|| Code::NotFound.because(format!("there is no match {id}")))?;
        Ok(room.to_match(self.store.players_in_seats(room.players).await?))
    }

    pub(crate) async fn record(&self, id: Uuid) -> Result<String, Problem> {
        Ok(record::write(&self.one_match(id).await?))
    }

    pub(crate) async fn positions(&self, id: Uuid) -> Result<Replay, Problem> {
        let played = self.one_match(id).await?;
        Ok(Replay { positions: every_standing(&played.setup(), &played.moves)? })
    }

    pub(crate) async fn position(&self, id: Uuid, ply: usize) -> Result<Standing, Problem> {
        let played = self.one_match(id).await?;
        let too_far = || Code::NotFound.because(format!("the match has {} moves, not {ply}", played.moves.len()));
        standing_after(&played.setup(), played.moves.get(..ply).ok_or_else(too_far)?)
    }

    pub(crate) async fn public_rooms(&self, limit: Option<u32>, cursor: Option<&str>) -> Result<RoomPage, Problem> {
        self.unfinished_rooms(RoomList::Public, limit, cursor).await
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
        let before = cursor.map(read_cursor).transpose()?;
        let mut ids = self.store.unfinished_rooms(list, before.map(|(_, id)| id), size + 1).await?;
        let next = cut_page(&mut ids, size, |id| write_cursor((0, *id)));
        // One room that can't be read must not hide the others, and one may have ended just now.
        let rooms = self.read(&ids, Room::summary).await?.into_iter().flatten();
        Ok(RoomPage { rooms: rooms.filter(|room| room.status != Status::Finished).collect(), next })
    }

    pub(crate) async fn totals(&self, player: Uuid, opponent: Option<Uuid>) -> Result<Totals, Problem> {
        let known = self.store.players([player].into_iter().chain(opponent)).await?;
        let named =
            |id| known.get(&id).cloned().ok_or_else(|| Code::NotFound.because(format!("there is no player {id}")));
        let named_player = named(player)?;
        let named_opponent = opponent.map(named).transpose()?;
        Ok(Totals { player: named_player, opponent: named_opponent, games: self.store.totals(player, opponent).await? })
    }

    /// Loads rooms with their players, in two queries for all.
    async fn read<T>(
        &self,
        ids: &[Uuid],
        view: fn(&Room, [Option<Player>; 2]) -> T,
    ) -> Result<Vec<Result<T, StoreError>>, StoreError> {
        let rooms = self.store.rooms(ids).await?;
        let seated: Vec<Uuid> = rooms.iter().flatten().flat_map(|room| room.players).flatten().collect();
        let players = self.store.players(seated).await?;
        let viewed = |room: Room| view(&room, room.players.map(|id| players.get(&id?).cloned()));
        Ok(rooms.into_iter().map(|room| room.map(viewed)).collect())
    }
}
