//! How the staff find players, and what they see of one.

use uuid::Uuid;

use super::{Players, name_key, no_player};
use crate::{
    domain::staff::Actor,
    store::{Counted, ListedPlayer, PlayerFilter},
    support::{
        paging::{cut_page, page_size, read_cursor, write_cursor},
        time::Millis,
    },
    wire::{ManagedPlayer, ManagedPlayerList, PlayerDetails, PlayerGroup, Problem, StaffRole},
};

/// No index finds a part of a name, so a page of a search ends after this many batches, however few have matched.
const BATCHES_SEARCHED: u32 = 10;
const SEARCH_BATCH: u32 = 1000;

fn place_of(listed: &ListedPlayer) -> (Millis, Uuid) {
    (listed.record.created_at, listed.record.player.id)
}

fn is_in(group: Option<PlayerGroup>, listed: &ListedPlayer) -> bool {
    match group {
        None => true,
        Some(PlayerGroup::Staff) => listed.role.is_some(),
        Some(PlayerGroup::Banned) => listed.record.is_banned,
    }
}

impl Players {
    /// A moderator finds a class-only pupil only by their id, which a report gives.
    pub(crate) async fn directory(
        &self,
        actor: Actor,
        search: Option<&str>,
        group: Option<PlayerGroup>,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<ManagedPlayerList, Problem> {
        let size = page_size(limit)?;
        let before = cursor.map(read_cursor).transpose()?.unwrap_or((Millis::MAX, Uuid::max()));
        let filter = PlayerFilter { group, with_class_only: actor.role == StaffRole::Administrator };
        let (mut found, unread) = match search {
            None => (self.store.listed_players(filter, before, size + 1).await?, None),
            Some(id) if id.parse::<Uuid>().is_ok() => (Vec::new(), None),
            Some(text) => self.search_names(&name_key(text), filter, before, size).await?,
        };
        let next = cut_page(&mut found, size, |last| write_cursor(place_of(last))).or(unread.map(write_cursor));
        let exact = match search {
            Some(text) if cursor.is_none() => self.exact_match(text).await?,
            _ => None,
        };
        Ok(ManagedPlayerList {
            exact: exact.filter(|listed| is_in(group, listed)).map(|listed| self.managed(listed)),
            players: found.into_iter().map(|listed| self.managed(listed)).collect(),
            next,
        })
    }

    /// Also gives the place at which it stopped, unless it has read everyone.
    async fn search_names(
        &self,
        key: &str,
        filter: PlayerFilter,
        mut before: (Millis, Uuid),
        size: u32,
    ) -> Result<(Vec<ListedPlayer>, Option<(Millis, Uuid)>), Problem> {
        let mut found = Vec::new();
        for _ in 0..BATCHES_SEARCHED {
            let batch = self.store.listed_players(filter, before, SEARCH_BATCH).await?;
            let end_of_full_batch = batch.get(SEARCH_BATCH as usize - 1).map(place_of);
            found.extend(batch.into_iter().filter(|listed| name_key(&listed.record.player.name).contains(key)));
            let Some(end) = end_of_full_batch else { return Ok((found, None)) };
            before = end;
            if found.len() > size as usize {
                break;
            }
        }
        Ok((found, Some(before)))
    }

    async fn exact_match(&self, text: &str) -> Result<Option<ListedPlayer>, Problem> {
        let id = match text.parse() {
            Ok(id) => Some(id),
            Err(_) => self.store.login(&name_key(text)).await?.map(|login| login.player),
        };
        let Some(id) = id else { return Ok(None) };
        Ok(self.store.listed_player(id).await?)
    }

    pub(crate) async fn details(&self, actor: Actor, id: Uuid) -> Result<PlayerDetails, Problem> {
        let listed = self.store.listed_player(id).await?.ok_or_else(|| no_player(id))?;
        let totals = self.store.totals(id).await?;
        Ok(PlayerDetails {
            summary: self.managed(listed),
            owner: self.store.owner_of(id).await?,
            games: totals.iter().map(|total| total.wins + total.draws + total.losses).sum(),
            classes: self.store.count(Counted::Classes, id).await?,
            may_change: actor.check_power_over(self.store.protecting_role(id).await?).is_ok(),
        })
    }

    fn managed(&self, ListedPlayer { record, role, is_name_locked }: ListedPlayer) -> ManagedPlayer {
        ManagedPlayer {
            player: record.player,
            kind: record.kind.name(),
            role,
            banned: record.is_banned,
            name_locked: is_name_locked,
            created_at: self.store.calendar().timestamp(record.created_at),
        }
    }
}
