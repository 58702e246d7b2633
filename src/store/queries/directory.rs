//! Every player, as the staff list them.

use uuid::Uuid;

use super::{
    class_rules::any_class_only,
    players::{PlayerRecord, record},
};
use crate::{
    store::db::{Row, Store, StoreError, sql},
    support::time::Millis,
    wire::{PlayerGroup, StaffRole},
};

const LISTED: &str = "SELECT p.id, p.name, p.kind, p.created_at, p.banned_at IS NOT NULL AS is_banned, \
    p.name_locked_at IS NOT NULL AS is_name_locked, (SELECT role FROM roles WHERE player = p.id) AS role \
    FROM players p WHERE p.kind <> 'deleted' AND p.kind <> 'builtin'";

pub(crate) struct ListedPlayer {
    pub record: PlayerRecord,
    pub role: Option<StaffRole>,
    pub is_name_locked: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct PlayerFilter {
    pub group: Option<PlayerGroup>,
    pub with_class_only: bool,
}

fn listed(row: &Row) -> Result<ListedPlayer, StoreError> {
    let role = row.get::<Option<&str>>("role")?.map(|_| row.get_enum("role")).transpose()?;
    Ok(ListedPlayer { record: record(row)?, role, is_name_locked: row.get("is_name_locked")? })
}

impl Store {
    pub(crate) async fn listed_player(&self, id: Uuid) -> Result<Option<ListedPlayer>, StoreError> {
        self.fetch(sql(LISTED).push_bind(" AND p.id = ", id)).await?.first().map(listed).transpose()
    }

    /// Newest first, by keyset paging from before a time and id.
    pub(crate) async fn listed_players(
        &self,
        filter: PlayerFilter,
        before: (Millis, Uuid),
        limit: u32,
    ) -> Result<Vec<ListedPlayer>, StoreError> {
        let query = sql(LISTED).push(" AND (p.created_at, p.id) < ($1, $2)").bind(before.0).bind(before.1);
        let query = query.push(match filter.group {
            None => "",
            Some(PlayerGroup::Staff) => " AND p.id IN (SELECT player FROM roles)",
            Some(PlayerGroup::Banned) => " AND p.banned_at IS NOT NULL",
        });
        let query = query.push(match filter.with_class_only {
            true => "",
            false => concat!(" AND (p.kind <> 'pupil' OR NOT ", any_class_only!("p.id"), ")"),
        });
        let query = query.push_bind(" ORDER BY p.created_at DESC, p.id DESC LIMIT ", limit);
        self.fetch(query).await?.iter().map(listed).collect()
    }
}
