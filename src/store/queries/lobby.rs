//! What the lobby and the event streams ask of the indexes of rooms and matches.

use uuid::Uuid;

use super::{events::entry, rooms::NOBODY_HIDDEN};
use crate::{
    domain::room::Event,
    store::db::{Row, Store, StoreError, sql},
    support::time::Millis,
};

/// More events than a room gains between two rounds of pairing.
const LAST_EVENTS: u32 = 16;

/// An unfinished room, and the sequence number of its last event.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RoomHead {
    pub room: Uuid,
    pub seq: u32,
    pub players: [Option<Uuid>; 2],
}

impl RoomHead {
    pub(crate) fn is_playing(&self) -> bool {
        !self.players.contains(&None)
    }
}

/// Something that has happened in one of a seeker's games since they made their seek.
pub(crate) struct EventSinceSeek {
    pub seek: Uuid,
    pub maker: Uuid,
    pub room: Uuid,
    pub event: Event,
}

impl Store {
    /// The public rooms with a free seat, newest first.
    pub(crate) async fn open_games(&self, limit: u32) -> Result<Vec<Uuid>, StoreError> {
        let query = sql("SELECT id FROM rooms WHERE public AND (player0 IS NULL) <> (player1 IS NULL)");
        self.fetch_ids(query.push(NOBODY_HIDDEN).push_bind(" ORDER BY id DESC LIMIT ", limit)).await
    }

    /// The games that any of these players is playing, in the order of their ids, but for those with no readable log.
    pub(crate) async fn game_heads(&self, players: &[Uuid]) -> Result<Vec<RoomHead>, StoreError> {
        Ok(self.room_heads(players).await?.into_iter().filter(RoomHead::is_playing).collect())
    }

    /// The same, with their invitations.
    pub(crate) async fn room_heads(&self, players: &[Uuid]) -> Result<Vec<RoomHead>, StoreError> {
        let heads = "SELECT id, (SELECT max(seq) FROM events WHERE room = rooms.id) AS last_seq, player0, player1";
        let of_players = |select| {
            sql(select)
                .push(" FROM rooms WHERE player0 IN ")
                .push_list(players.iter().copied())
                .push(" OR player1 IN ")
                .push_list(players.iter().copied())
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
            Ok(RoomHead {
                room: row.get("id")?,
                seq: row.get::<i64>("last_seq")? as u32,
                players: [row.get("player0")?, row.get("player1")?],
            })
        };
        let mut heads = rows.iter().map(head).collect::<Result<Vec<_>, StoreError>>()?;
        heads.sort_unstable_by_key(|head| head.room);
        Ok(heads)
    }

    /// For every open seek. It looks at no more than the last few events of each game.
    pub(crate) async fn events_since_seeks(&self) -> Result<Vec<EventSinceSeek>, StoreError> {
        let query = "WITH seeks AS (SELECT id, maker, created_at FROM challenges WHERE status = 'open' AND target IS NULL), \
            games AS (SELECT s.*, r.id AS room FROM seeks s JOIN rooms r ON player0 = maker AND player1 IS NOT NULL \
            UNION ALL SELECT s.*, r.id AS room FROM seeks s JOIN rooms r ON player1 = maker AND player0 IS NOT NULL) \
            SELECT g.id, maker, g.room, seq, at, body FROM games g CROSS JOIN events e WHERE e.room = g.room \
            AND seq > (SELECT max(seq) FROM events WHERE room = g.room) - $1 AND at > g.created_at";
        let mut events = Vec::new();
        for row in self.fetch(sql(query).bind(LAST_EVENTS)).await? {
            let room = row.get("room")?;
            if let Ok(entry) = entry(room, &row) {
                events.push(EventSinceSeek {
                    seek: row.get("id")?,
                    maker: row.get("maker")?,
                    room,
                    event: entry.event,
                });
            }
        }
        Ok(events)
    }

    /// Newest first.
    pub(crate) async fn games_ended(&self, player: Uuid, after: Millis, limit: u32) -> Result<Vec<Uuid>, StoreError> {
        let query = "SELECT id FROM participations WHERE player = $1 AND finished_at > $2 AND opponent IS NOT NULL \
                     ORDER BY finished_at DESC LIMIT $3";
        self.fetch(sql(query).bind(player).bind(after).bind(limit)).await?.iter().map(|row| row.get("id")).collect()
    }
}
