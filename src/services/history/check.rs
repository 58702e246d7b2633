//! Replaying everything, to find what disagrees with the rules or with the indexes.

use uuid::Uuid;

use super::{History, export::BATCH};
use crate::{domain::room::Room, store::StoreError, wire::Player};

impl History {
    /// Tells `report` of each fault, and counts the rooms.
    pub(crate) async fn check_everything(&self, mut report: impl FnMut(String)) -> Result<u64, StoreError> {
        let mut after = Uuid::nil();
        let mut count = 0;
        loop {
            let ids = self.store.all_room_ids(after, BATCH).await?;
            let Some(last) = ids.last() else { break };
            for room in self.store.rooms(&ids).await? {
                match room {
                    Ok(room) => self.disagreement(room).await?.into_iter().for_each(&mut report),
                    Err(error) => report(error.to_string()),
                }
            }
            after = *last;
            count += ids.len() as u64;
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
        let fault = match (room.is_match(), self.store.match_summary(finished_at, id).await?) {
            (false, None) => return Ok(None),
            (false, Some(_)) => "it as a match, though nobody joined",
            (true, None) => "no such match",
            (true, Some(indexed)) if indexed.game != room.settings.setup.game => "another game",
            (true, Some(indexed)) if Some(indexed.result) != room.result => "another result",
            (true, Some(indexed)) if indexed.ply as usize != room.moves().count() => "another number of moves",
            (true, Some(indexed)) if indexed.players.each_ref().map(id_of) != room.players => "other players",
            (true, Some(_)) => return Ok(None),
        };
        Ok(Some(format!("room {id} replays, but the index has {fault}")))
    }
}

fn id_of(player: &Option<Player>) -> Option<Uuid> {
    player.as_ref().map(|player| player.id)
}
