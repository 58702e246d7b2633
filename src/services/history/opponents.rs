//! The opponents by whom a player's history can be filtered.

use std::collections::HashSet;

use uuid::Uuid;

use super::{History, filter};
use crate::{
    services::players::{name_key, no_player},
    store::{MatchQuery, Store},
    support::{
        heavy_reads::Reader,
        paging::{checked_size, cut_page, read_id_cursor, write_cursor, write_id_cursor},
    },
    wire::{MatchFilter, PastOpponentFilter, PastOpponentPage, Problem},
};

const LARGEST_PAGE: u32 = 1000;

/// Some opponents, and the cursor that leads on from them.
type Page = (HashSet<Uuid>, Option<String>);

async fn own_page(store: &Store, player: Uuid, cursor: Option<&str>, size: u32) -> Result<Page, Problem> {
    let after = read_id_cursor(cursor)?.unwrap_or(Uuid::nil());
    let mut ids = store.opponents_after(player, after, size + 1).await?;
    let next = cut_page(&mut ids, size, |id| write_id_cursor(*id));
    Ok((ids.into_iter().collect(), next))
}

/// It goes by the matches that the reader may list, so that neither a name nor a cursor tells of any other.
async fn visible_page(store: &Store, query: &MatchQuery, size: u32) -> Result<Page, Problem> {
    let mut matches = store.seats_of_matches(query, size + 1).await?;
    let next = cut_page(&mut matches, size, |seats| write_cursor(seats.key));
    let seated = matches.into_iter().flat_map(|seats| seats.players).flatten();
    Ok((seated.filter(|id| Some(*id) != query.player).collect(), next))
}

impl History {
    pub(crate) async fn opponents(
        &self,
        player: Uuid,
        wanted: PastOpponentFilter,
        reader: Reader,
    ) -> Result<PastOpponentPage, Problem> {
        let PastOpponentFilter { name, limit, cursor } = wanted;
        let size = checked_size(limit.unwrap_or(LARGEST_PAGE), LARGEST_PAGE)?;
        if self.store.players([player]).await?.is_empty() || self.store.is_hidden_from(player, reader.player).await? {
            return Err(no_player(player));
        }
        let matches = MatchFilter { player: Some(player), cursor, ..MatchFilter::default() };
        let query = filter::query(&matches, self.visibility(reader.player), &self.store.calendar())?;
        let History { store, heavy_reads, .. } = self.clone();
        let read = async move {
            let (ids, next) = match reader.player == Some(player) {
                true => own_page(&store, player, matches.cursor.as_deref(), size).await?,
                false => visible_page(&store, &query, size).await?,
            };
            let found = store.players(ids).await?;
            let pick = move || {
                let part = name_key(name.as_deref().unwrap_or_default());
                let mut opponents = Vec::from_iter(found.into_values());
                opponents.retain(|opponent| name_key(&opponent.name).contains(&part));
                opponents.sort_by_cached_key(|opponent| (name_key(&opponent.name), opponent.id));
                PastOpponentPage { opponents, next }
            };
            heavy_reads.compute(pick).await
        };
        self.heavy_reads.in_turn(reader, read).await
    }
}
