//! The index of unfinished rooms.

use uuid::Uuid;

use super::class_rules::any_class_only;
use crate::{
    store::db::{Store, StoreError, sql},
    support::time::Millis,
};

/// A further condition on a row of `rooms`, for the lists that everyone sees.
pub(super) const NOBODY_HIDDEN: &str = concat!(
    " AND NOT EXISTS (SELECT 1 FROM players p WHERE p.id IN (player0, player1) AND banned_at IS NOT NULL) AND NOT ",
    any_class_only!("player0, player1")
);

#[derive(Clone, Copy)]
pub(crate) enum RoomList {
    /// With or without the free play of agents, or both.
    Public {
        free_play: Option<bool>,
    },
    Of(Uuid),
}

/// A change to the time at which a room next needs attention.
pub(crate) struct Reschedule {
    pub room: Uuid,
    pub from: Millis,
    pub to: Millis,
}

impl Store {
    /// Newest first, by keyset paging.
    pub(crate) async fn unfinished_rooms(
        &self,
        list: RoomList,
        before: Option<Uuid>,
        limit: u32,
    ) -> Result<Vec<Uuid>, StoreError> {
        let query = sql("SELECT id FROM rooms WHERE ");
        let query = match list {
            RoomList::Public { free_play } => (query.push("public").push(NOBODY_HIDDEN))
                .push_some(" AND EXISTS (SELECT 1 FROM agent_games WHERE room = rooms.id) = ", free_play),
            RoomList::Of(player) => query.push("(player0 = $1 OR player1 = $1)").bind(player),
        };
        let query = query.push_some(" AND id < ", before).push_bind(" ORDER BY id DESC LIMIT ", limit);
        self.fetch(query).await?.iter().map(|row| row.get("id")).collect()
    }

    pub(crate) async fn is_unfinished(&self, id: Uuid) -> Result<bool, StoreError> {
        Ok(!self.fetch(sql("SELECT 1 FROM rooms WHERE id = $1").bind(id)).await?.is_empty())
    }

    /// The rooms that need attention, most overdue first, each with its stored time.
    pub(crate) async fn rooms_to_wake(&self, now: Millis, limit: u32) -> Result<Vec<(Uuid, Millis)>, StoreError> {
        let query = sql("SELECT id, wake_at FROM rooms WHERE wake_at <= $1 ORDER BY wake_at LIMIT $2");
        self.fetch(query.bind(now).bind(limit))
            .await?
            .iter()
            .map(|row| Ok((row.get("id")?, row.get("wake_at")?)))
            .collect()
    }

    /// Each is a compare-and-set, because an event may have set another time since.
    pub(crate) async fn reschedule_rooms(&self, mut changes: Vec<Reschedule>) -> Result<(), StoreError> {
        // Nodes that lock rooms in the same order can't deadlock.
        changes.sort_unstable_by_key(|change| change.room);
        let rows =
            changes.into_iter().map(|Reschedule { room, from, to }| [room.into(), from.into(), to.into()]).collect();
        let update = "WITH sleep (id, old, new) AS ({rows}) UPDATE rooms SET wake_at = sleep.new FROM sleep \
                      WHERE rooms.id = sleep.id AND rooms.wake_at + 0 = sleep.old";
        let mut tx = self.begin().await?;
        tx.execute_rows(update, rows).await?;
        tx.commit().await
    }
}
