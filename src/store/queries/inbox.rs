//! What waits for a player beside their games' turns: unread chat, and offers of a rematch.

use std::collections::HashMap;

use jiff::Timestamp;
use uuid::Uuid;

use crate::{
    domain::room::Room,
    rules::Seat,
    store::db::{Bulk, Row, Store, StoreError, Tx, sql},
    support::time::{Millis, SECOND},
    wire::OfferKind,
};

/// A new mark counts lines from this long before, since two lines may commit out of order.
const NEW_MARK_LEAD: Millis = 5 * SECOND;

/// Which rows of `chat` are unread under the mark `m`. They may still be a spectator's, from after the game.
const IS_UNREAD: &str = "chat.room = m.room AND chat.at > m.chat_read_at AND author <> m.player \
    AND circle <> 'spectators' AND NOT (muted0 OR muted1) \
    AND NOT EXISTS (SELECT 1 FROM blocks WHERE blocks.player = m.player AND other = author) \
    AND NOT EXISTS (SELECT 1 FROM players WHERE players.id = author AND banned_at IS NOT NULL)";

/// One state of one mark.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct MarkChange {
    pub player: Uuid,
    pub room: Uuid,
    version: i64,
}

/// An offer of a rematch to this player has been made, or no longer stands.
#[derive(Clone, Copy, Debug)]
pub(in crate::store) struct RematchMark {
    player: Uuid,
    room: Uuid,
    stands: bool,
    at: Millis,
}

impl RematchMark {
    /// None unless the one event between the two has made or ended such an offer.
    pub(in crate::store) fn between(before: &Room, after: &Room) -> Option<RematchMark> {
        let mark = |offerer: Seat, stands| {
            Some(RematchMark { player: after.players[offerer.other()]?, room: after.id, stands, at: after.changed_at })
        };
        match (before.offerer(OfferKind::Rematch), after.offerer(OfferKind::Rematch)) {
            (None, Some(offerer)) => mark(offerer, true),
            (Some(offerer), None) => mark(offerer, false),
            _ => None,
        }
    }
}

pub(in crate::store) fn rematch_mark_writes(marks: impl Iterator<Item = RematchMark>) -> Bulk {
    let upsert = "INSERT INTO inbox_marks (player, room, chat_read_at, has_rematch_offer, changed_at) {rows} \
        ON CONFLICT (player, room) DO UPDATE SET has_rematch_offer = excluded.has_rematch_offer, \
        changed_at = excluded.changed_at, version = inbox_marks.version + 1";
    let row = |RematchMark { player, room, stands, at }| {
        [player.into(), room.into(), (at - NEW_MARK_LEAD).into(), stands.into(), at.into()]
    };
    Bulk::new(upsert, marks.map(row))
}

impl Store {
    /// The rooms that may hold an offer of a rematch or unread chat for this player. The latest changed come first.
    pub(crate) async fn marked_rooms(&self, player: Uuid, limit: u32) -> Result<Vec<Uuid>, StoreError> {
        let query = sql("SELECT room AS id FROM inbox_marks m WHERE player = $1")
            .push(" AND (has_rematch_offer OR EXISTS (SELECT 1 FROM chat WHERE ")
            .push(IS_UNREAD)
            .push(")) ORDER BY changed_at DESC LIMIT $2");
        self.fetch_ids(query.bind(player).bind(limit)).await
    }

    /// How many lines this player has not read, by room and author.
    pub(crate) async fn unread_lines(
        &self,
        player: Uuid,
        rooms: &[Uuid],
    ) -> Result<HashMap<(Uuid, Uuid), u32>, StoreError> {
        let query = sql("SELECT m.room, author, count(*) AS unread FROM inbox_marks m JOIN chat ON ")
            .push(IS_UNREAD)
            .push_bind(" WHERE m.player = ", player)
            .push(" AND m.room IN ")
            .push_list(rooms.iter().copied())
            .push(" GROUP BY m.room, author");
        let count = |row: &Row| Ok(((row.get("room")?, row.get("author")?), row.get::<i64>("unread")? as u32));
        self.fetch(query).await?.iter().map(count).collect()
    }

    /// Marks the lines up to this one as read, or with none, all so far. A mark never moves back.
    pub(crate) async fn mark_chat_read(&self, player: Uuid, room: Uuid, line: Option<Uuid>) -> Result<(), StoreError> {
        let last_line = sql("SELECT max(at) AS at FROM chat WHERE room = $1").bind(room).push_some(" AND id = ", line);
        let rows = self.fetch(last_line).await?;
        let Some(at) = rows.first().map(|row| row.get::<Option<Millis>>("at")).transpose()?.flatten() else {
            return Ok(());
        };
        let update = "UPDATE inbox_marks SET chat_read_at = $1, changed_at = $2, version = version + 1 \
                      WHERE player = $3 AND room = $4 AND chat_read_at < $1";
        self.execute(sql(update).bind(at).bind(self.now()).bind(player).bind(room)).await.map(drop)
    }

    /// How far the player has read in each room, by keyset paging from after a room.
    pub(crate) async fn read_marks(
        &self,
        player: Uuid,
        after: Uuid,
        limit: u32,
    ) -> Result<Vec<(Uuid, Timestamp)>, StoreError> {
        let query = "SELECT room, chat_read_at FROM inbox_marks WHERE player = $1 AND room > $2 ORDER BY room LIMIT $3";
        let mark = |row: &Row| Ok((row.get("room")?, self.calendar().timestamp(row.get("chat_read_at")?)));
        self.fetch(sql(query).bind(player).bind(after).bind(limit)).await?.iter().map(mark).collect()
    }

    pub(crate) async fn mark_changes(&self, since: Millis) -> Result<Vec<MarkChange>, StoreError> {
        let query = sql("SELECT player, room, version FROM inbox_marks WHERE changed_at > $1").bind(since);
        let change = |row: &Row| {
            Ok(MarkChange { player: row.get("player")?, room: row.get("room")?, version: row.get("version")? })
        };
        self.fetch(query).await?.iter().map(change).collect()
    }
}

impl Tx {
    /// Gives the heir the guest's marks, but for those of rooms in which both sat.
    pub(crate) async fn transfer_inbox_marks(&mut self, guest: Uuid, heir: Uuid) -> Result<(), StoreError> {
        let update = "UPDATE inbox_marks SET player = $2 WHERE player = $1 \
                      AND room NOT IN (SELECT room FROM inbox_marks WHERE player = $2)";
        self.execute(sql(update).bind(guest).bind(heir)).await.map(drop)
    }

    pub(super) async fn mark_new_line(&mut self, reader: Uuid, room: Uuid, at: Millis) -> Result<(), StoreError> {
        let upsert = "INSERT INTO inbox_marks (player, room, chat_read_at, has_rematch_offer, changed_at) \
            VALUES ($1, $2, $3, false, $4) ON CONFLICT (player, room) DO UPDATE \
            SET changed_at = excluded.changed_at, version = inbox_marks.version + 1";
        self.execute(sql(upsert).bind(reader).bind(room).bind(at - NEW_MARK_LEAD).bind(at)).await.map(drop)
    }
}
