//! Replaying everything, to find what disagrees with the rules or with the indexes.

use uuid::Uuid;

use super::{History, export::BATCH};
use crate::{room::Room, store::StoreError};

impl History {
    /// Tells `report` of each fault, and counts the rooms.
    pub(crate) async fn check_everything(&self, mut report: impl FnMut(String)) -> Result<u64, StoreError> {
        let (mut after, mut count) = (Uuid::nil(), 0);
        loop {
            let ids = self.store.all_room_ids(after, BATCH).await?;
            let Some(last) = ids.last() else { break };
            for room in self.store.rooms(&ids).await? {
                match room {
                    Ok(room) => self.disagreement(room).await?.into_iter().for_each(&mut report),
                    Err(error) => report(error.to_string()),
                }
            }
            (after, count) = (*last, count + ids.len() as u64);
        }
        for id in self.store.indexed_without_log().await? {
            report(format!("room {id} is in an index, but has no log"));
        }
        Ok(count)
    }

    async fn disagreement(&self, room: Room) -> Result<Option<String>, StoreError> {
        let id = room.id;
        let Some(finished_at) = room.finished_at else {
            // A server may be running, and have finished it since.
            let is_lost =
                !self.store.is_unfinished(id).await? && self.store.events_after(id, room.seq).await?.is_empty();
            return Ok(is_lost.then(|| format!("room {id} is unfinished by its log, but not by the index")));
        };
        let logged = room.is_match().then(|| (room.terms.setup.game, room.players, room.result, room.moves().count()));
        let indexed = self.store.match_summary(finished_at, id).await?.map(|summary| {
            let players = summary.players.map(|player| player.map(|player| player.id));
            (summary.game, players, Some(summary.result), summary.ply as usize)
        });
        Ok((logged != indexed).then(|| format!("room {id} replays to {logged:?}, but the index has {indexed:?}")))
    }
}
