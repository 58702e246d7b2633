//! Builds again what has a damaged page but follows from other data: SQLite's own indexes, and the tables that index
//! the log.

use std::collections::HashMap;

use uuid::Uuid;

use super::{
    all_logs::AllLogs,
    damage::unless_damaged,
    repair::unfinished_inserts,
    results::{FinishedRoom, result_writes},
};
use crate::{
    domain::room::Room,
    store::db::{Damaged, Store, StoreError, Tx, sql},
};

const FROM_THE_LOG: [&str; 4] = ["rooms", "matches", "participations", "totals"];

impl Store {
    /// Returns the names of those that it could build, in one transaction.
    pub(crate) async fn reindex<'a>(&self, damaged: &'a [Damaged]) -> Result<Vec<&'a str>, StoreError> {
        let names = Vec::from_iter(damaged.iter().map(|found| found.name.as_str()));
        let tables = Vec::from_iter(FROM_THE_LOG.into_iter().filter(|table| names.contains(table)));
        let indexes = damaged.iter().filter(|found| found.has_definition && !names.contains(&found.table.as_str()));
        let rebuilt = Vec::from_iter(indexes.map(|index| index.name.as_str()).chain(tables.iter().copied()));
        let mut tx = self.begin().await?;
        for name in &rebuilt {
            tx.recreate(name).await?;
        }
        if !tables.is_empty() {
            self.fill_from_the_log(&mut tx, &tables).await?;
        }
        tx.commit().await?;
        Ok(rebuilt)
    }

    /// Readers still see the old tables, and the log can't change while `tx` is open.
    async fn fill_from_the_log(&self, tx: &mut Tx, tables: &[&str]) -> Result<(), StoreError> {
        let importers = if tables.contains(&"participations") { self.importers().await? } else { HashMap::new() };
        let mut all = AllLogs::new(self);
        while let Some(logs) = all.next_logs().await? {
            let rooms: Vec<Room> = logs.into_iter().filter_map(|log| self.replay(log).ok()).collect();
            let with_importer =
                |room: FinishedRoom| FinishedRoom { importer: importers.get(&room.id).copied(), ..room };
            let finished = Vec::from_iter(rooms.iter().filter_map(FinishedRoom::of).map(with_importer));
            let [_, matches, participations, totals] = result_writes(&Vec::from_iter(&finished));
            let writes = [unfinished_inserts(&rooms, self.now()), matches, participations, totals];
            for (_, write) in FROM_THE_LOG.iter().zip(writes).filter(|(table, _)| tables.contains(table)) {
                tx.execute_bulk(write).await?;
            }
        }
        Ok(())
    }

    /// By match. No log says who imported it, but this index of the damaged table does.
    async fn importers(&self) -> Result<HashMap<Uuid, Uuid>, StoreError> {
        let query =
            "SELECT id, player FROM participations INDEXED BY participations_by_opponent WHERE opponent IS NULL";
        let rows = unless_damaged(self.fetch(sql(query)).await)?.unwrap_or_default();
        rows.iter().map(|row| Ok((row.get("id")?, row.get("player")?))).collect()
    }
}
