//! What the lobby and the event streams ask of the indexes of rooms and matches.

use uuid::Uuid;

use super::rooms::NOBODY_BANNED;
use crate::{
    store::db::{Row, Store, StoreError, sql},
    support::time::Millis,
};

/// A game that is being played, and the sequence number of its last event.
pub(crate) struct GameHead {
    pub room: Uuid,
    pub seq: u32,
    pub players: [Uuid; 2],
}

impl Store {
    /// The public rooms with a free seat, newest first.
    pub(crate) async fn open_games(&self, limit: u32) -> Result<Vec<Uuid>, StoreError> {
        let query = sql("SELECT id FROM rooms WHERE public AND (player0 IS NULL) <> (player1 IS NULL)");
        self.fetch_ids(query.push(NOBODY_BANNED).push_bind(" ORDER BY id DESC LIMIT ", limit)).await
    }

    /// The games that any of these players is playing, in the order of their ids, but for those with no readable log.
    pub(crate) async fn game_heads(&self, players: &[Uuid]) -> Result<Vec<GameHead>, StoreError> {
        let heads = "SELECT id, (SELECT max(seq) FROM events WHERE room = rooms.id) AS last_seq, player0, player1";
        let of_players = |select| {
            sql(select)
                .push(" FROM rooms WHERE (player0 IN ")
                .push_list(players.iter().copied())
                .push(" AND player1 IS NOT NULL) OR (player1 IN ")
                .push_list(players.iter().copied())
                .push(" AND player0 IS NOT NULL)")
        };
        let mut rows = match self.fetch(of_players(heads)).await {
            Err(error) if error.is_damage() => {
                let of_rooms =
                    |ids: &[Uuid]| sql(heads).push(" FROM rooms WHERE id IN ").push_list(ids.iter().copied());
                self.fetch_for_rooms(&self.fetch_ids(of_players("SELECT id")).await?, of_rooms).await?.rows
            }
            rows => rows?,
        };
        rows.retain(|row| matches!(row.get::<Option<i64>>("last_seq"), Ok(Some(_))));
        let head = |row: &Row| {
            Ok(GameHead {
                room: row.get("id")?,
                seq: row.get::<i64>("last_seq")? as u32,
                players: [row.get("player0")?, row.get("player1")?],
            })
        };
        let mut heads = rows.iter().map(head).collect::<Result<Vec<_>, StoreError>>()?;
        heads.sort_unstable_by_key(|head| head.room);
        Ok(heads)
    }

    /// Newest first.
    pub(crate) async fn games_ended(&self, player: Uuid, after: Millis, limit: u32) -> Result<Vec<Uuid>, StoreError> {
        let query = "SELECT id FROM participations WHERE player = $1 AND finished_at > $2 AND opponent IS NOT NULL \
                     ORDER BY finished_at DESC LIMIT $3";
        self.fetch(sql(query).bind(player).bind(after).bind(limit)).await?.iter().map(|row| row.get("id")).collect()
    }
}
