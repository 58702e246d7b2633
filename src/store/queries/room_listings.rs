//! What lists show of unfinished rooms. It comes from a room's first and last events. Only a room whose last event
//! is of format 1 has to be replayed.

use std::collections::HashMap;

use uuid::Uuid;

use super::events::entry;
use crate::{
    domain::room::{Entry, Event, Room, RoomListing},
    rules::Seat,
    store::db::{Row, Store, StoreError, sql},
};

const LISTINGS: &str = "SELECT id, player0, player1, opening.seq, opening.at, opening.body, \
    (SELECT to_move FROM events WHERE room = rooms.id ORDER BY seq DESC LIMIT 1) AS to_move \
    FROM rooms JOIN events opening ON opening.room = rooms.id AND opening.seq = 0 WHERE id IN ";

/// The column `events.to_move`: a bit for each seat that the game waits for.
pub(in crate::store) fn to_move_bits(room: &Room) -> u8 {
    Seat::BOTH.into_iter().filter(|seat| room.waits_for(*seat)).map(|seat| 1 << u8::from(seat)).sum()
}

/// None if the row doesn't say enough, as when its last event is of format 1.
fn listing(row: &Row) -> Option<RoomListing> {
    let id = row.get("id").ok()?;
    let Entry { at, event: Event::Open(settings), .. } = entry(id, row).ok()? else { return None };
    let bits = row.get::<Option<i64>>("to_move").ok()??;
    Some(RoomListing {
        id,
        settings: settings.into(),
        players: [row.get("player0").ok()?, row.get("player1").ok()?],
        opened_at: at,
        to_move: Seat::BOTH.into_iter().filter(|seat| bits & 1 << u8::from(*seat) != 0).collect(),
    })
}

impl Store {
    /// In the order asked for, leaving out those that have finished or can't be read.
    pub(crate) async fn room_listings(&self, ids: &[Uuid]) -> Result<Vec<RoomListing>, StoreError> {
        let rows = self.fetch_for_rooms(ids, |ids| sql(LISTINGS).push_list(ids.iter().copied())).await?.rows;
        let mut found: HashMap<Uuid, RoomListing> =
            rows.iter().filter_map(listing).map(|room| (room.id, room)).collect();
        let others: Vec<Uuid> = ids.iter().copied().filter(|id| !found.contains_key(id)).collect();
        if !others.is_empty() {
            let replayed = self.rooms(&others).await?.into_iter().flatten();
            found.extend(replayed.filter(|room| room.result.is_none()).map(|room| (room.id, room.listing())));
        }
        Ok(ids.iter().filter_map(|id| found.remove(id)).collect())
    }
}
