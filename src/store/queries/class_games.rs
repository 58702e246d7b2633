//! The unfinished games of a class's pupils, and the friendly ones that their teachers have paired.

use uuid::Uuid;

use crate::{
    domain::class::BlockedPairs,
    store::db::{Row, Store, StoreError, Tx, sql},
    support::time::Millis,
};

/// A pupil's unfinished game, and who paired it.
pub(crate) struct PupilRoom {
    pub id: Uuid,
    pub tournament: Option<Uuid>,
    pub is_friendly: bool,
}

const PUPIL_ROOMS: &str = "SELECT id, b.tournament, f.room IS NOT NULL AS is_friendly FROM rooms \
    LEFT JOIN tournament_boards b ON b.room = id LEFT JOIN friendly_games f ON f.room = id WHERE ";
const OF_CLASS: &str = "id IN (SELECT r.id FROM class_pupils JOIN players p ON p.id = player \
    JOIN rooms r ON player0 = player OR player1 = player WHERE class = $1 AND removed_at IS NULL AND kind = 'pupil')";

fn pupil_room(row: &Row) -> Result<PupilRoom, StoreError> {
    Ok(PupilRoom { id: row.get("id")?, tournament: row.get("tournament")?, is_friendly: row.get("is_friendly")? })
}

impl Store {
    /// Newest first.
    pub(crate) async fn rooms_of_class(&self, class: Uuid, limit: u32) -> Result<Vec<PupilRoom>, StoreError> {
        let query = sql(PUPIL_ROOMS).push(OF_CLASS).bind(class).push_bind(" ORDER BY id DESC LIMIT ", limit);
        self.fetch(query).await?.iter().map(pupil_room).collect()
    }

    /// The newest that the pupil was paired in, and that has had an event since this time. A tournament's comes first.
    pub(crate) async fn current_room_of(&self, pupil: Uuid, since: Millis) -> Result<Option<PupilRoom>, StoreError> {
        let current = "(player0 = $1 OR player1 = $1) AND (b.room IS NOT NULL OR f.room IS NOT NULL) \
                       AND (SELECT at FROM events e WHERE e.room = id ORDER BY seq DESC LIMIT 1) > $2 \
                       ORDER BY b.room IS NULL, id DESC LIMIT 1";
        self.fetch(sql(PUPIL_ROOMS).push(current).bind(pupil).bind(since)).await?.first().map(pupil_room).transpose()
    }

    pub(crate) async fn friendly_games_of(&self, class: Uuid) -> Result<Vec<Uuid>, StoreError> {
        self.fetch_ids(sql(PUPIL_ROOMS).push("f.room IS NOT NULL AND ").push(OF_CLASS).bind(class)).await
    }

    /// Those whose time to begin is over, the longest overdue first.
    pub(crate) async fn friendly_games_due(&self, now: Millis, limit: u32) -> Result<Vec<Uuid>, StoreError> {
        let query = sql("SELECT room AS id FROM friendly_games WHERE abort_at <= $1 ORDER BY abort_at LIMIT $2");
        self.fetch_ids(query.bind(now).bind(limit)).await
    }

    /// For those that have begun, or ended.
    pub(crate) async fn clear_friendly_deadlines(&self, rooms: Vec<Uuid>) -> Result<(), StoreError> {
        self.execute(sql("UPDATE friendly_games SET abort_at = NULL WHERE room IN ").push_list(rooms)).await.map(drop)
    }
}

impl Tx {
    pub(crate) async fn blocks_among(&mut self, players: &[Uuid]) -> Result<BlockedPairs, StoreError> {
        let query = sql("SELECT player, other FROM blocks WHERE NOT only_chat AND player IN ");
        let rows = self.fetch(query.push_list(players.iter().copied())).await?;
        rows.iter().map(|row| Ok((row.get("player")?, row.get("other")?))).collect::<Result<_, _>>().map(BlockedPairs)
    }

    /// Ends the time that these players' friendly games have to begin.
    pub(crate) async fn make_friendly_games_due(&mut self, players: &[Uuid], now: Millis) -> Result<(), StoreError> {
        let update = sql("UPDATE friendly_games SET abort_at = $1 WHERE abort_at > $1 AND room IN ")
            .bind(now)
            .push("(SELECT id FROM rooms WHERE player0 IN ")
            .push_list(players.iter().copied())
            .push(" OR player1 IN ")
            .push_list(players.iter().copied());
        self.execute(update.push(")")).await.map(drop)
    }

    pub(crate) async fn add_friendly_games(
        &mut self,
        rooms: impl IntoIterator<Item = Uuid>,
        abort_at: Option<Millis>,
    ) -> Result<(), StoreError> {
        let rows = rooms.into_iter().map(|room| [room.into(), abort_at.into()]).collect();
        self.execute_rows("INSERT INTO friendly_games (room, abort_at) {rows}", rows).await.map(drop)
    }
}
