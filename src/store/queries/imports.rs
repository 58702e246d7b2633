//! Imported matches: finding those that a player has already, and deleting them.

use std::collections::HashMap;

use uuid::Uuid;

use super::{history::MatchKey, repair::Indexed};
use crate::store::db::{Bulk, Store, StoreError, Tx, sql};

/// The same for a match that is imported twice.
pub(crate) type Fingerprint = [u8; 32];

pub(crate) struct ImportedMatch {
    pub importer: Uuid,
    pub key: MatchKey,
}

impl Store {
    /// Those of these rooms that are in the player's history, played or imported.
    pub(crate) async fn own_matches_among(&self, player: Uuid, rooms: &[Uuid]) -> Result<Vec<Uuid>, StoreError> {
        // The index of participations needs the time of the end, which is that of an event.
        let select = "SELECT DISTINCT k.id FROM events e CROSS JOIN participations k \
                      WHERE k.player = $1 AND k.finished_at = e.at AND k.id = e.room AND e.room IN ";
        self.fetch_ids(sql(select).bind(player).push_list(rooms.iter().copied())).await
    }

    /// None for a match that was not imported.
    pub(crate) async fn imported_match(&self, room: Uuid) -> Result<Option<ImportedMatch>, StoreError> {
        let query = sql("SELECT player, finished_at FROM participations WHERE id = $1 AND opponent IS NULL");
        let Some(row) = self.fetch(query.bind(room)).await?.pop() else { return Ok(None) };
        Ok(Some(ImportedMatch { importer: row.get("player")?, key: (row.get("finished_at")?, room) }))
    }

    pub(crate) async fn some_imports_of(&self, player: Uuid, limit: u32) -> Result<Vec<MatchKey>, StoreError> {
        let query = sql("SELECT finished_at, id FROM participations")
            .push(if self.is_shared() { "" } else { " INDEXED BY participations_by_opponent" })
            .push(" WHERE player = $1 AND opponent IS NULL ORDER BY opponent, finished_at, id LIMIT $2");
        let rows = self.fetch(query.bind(player).bind(limit)).await?;
        rows.iter().map(|row| Ok((row.get("finished_at")?, row.get("id")?))).collect()
    }

    /// With their reviews and chat.
    pub(crate) async fn delete_imports(&self, importer: Uuid, imports: &[MatchKey]) -> Result<(), StoreError> {
        let mut tx = self.begin().await?;
        // This comes first, so that two nodes take turns.
        tx.lock_players(&[importer]).await?;
        for table in ["events", "import_fingerprints", "chat", "hidden_matches"] {
            let delete = sql("DELETE FROM ").push(table).push(" WHERE room IN ");
            tx.execute(delete.push_list(imports.iter().map(|(_, room)| *room))).await?;
        }
        for &(finished_at, room) in imports {
            tx.remove_from_indexes(room, &Indexed::of_import(importer, finished_at)).await?;
        }
        tx.commit().await
    }
}

impl Tx {
    /// The player's imports that have these fingerprints.
    pub(crate) async fn imports_with(
        &mut self,
        player: Uuid,
        fingerprints: &[Fingerprint],
    ) -> Result<HashMap<Vec<u8>, Uuid>, StoreError> {
        // It counts, because Postgres could turn a join into a scan of all the player's matches.
        let select = "SELECT fingerprint, room FROM import_fingerprints f WHERE 0 < (SELECT count(*) \
                      FROM participations k WHERE k.player = $1 AND k.finished_at = f.finished_at AND k.id = f.room) \
                      AND fingerprint IN ";
        let query = sql(select).bind(player).push_list(fingerprints.iter().map(|fingerprint| &fingerprint[..]));
        self.fetch(query).await?.iter().map(|row| Ok((row.get("fingerprint")?, row.get("room")?))).collect()
    }

    pub(crate) async fn add_fingerprint(&mut self, key: MatchKey, fingerprint: &Fingerprint) -> Result<(), StoreError> {
        let (finished_at, room) = key;
        let insert = "INSERT INTO import_fingerprints (room, finished_at, fingerprint) {rows}";
        self.execute_bulk(Bulk::new(insert, [[room.into(), finished_at.into(), fingerprint[..].into()]]))
            .await
            .map(drop)
    }
}
