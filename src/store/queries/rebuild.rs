//! Replaces SQLite's table of events, when some of its pages are damaged, with a copy of every row that can be read.
//!
//! A transaction that meets a damaged page may write no more, so a reader tries each statement first. It sees the same
//! rows as the writer, since nobody else can write meanwhile.

use uuid::Uuid;

use super::{
    all_logs::{AllLogs, first_readable},
    damage::unless_damaged,
};
use crate::store::db::{Sql, Store, StoreError, Tx, sql};

/// The rest of a `SELECT` from the events.
#[derive(Clone, Copy)]
enum Rows<'a> {
    Of(&'a [Uuid]),
    FirstAfter(Uuid, i64),
    LastUpTo(Uuid, i64),
}

impl Rows<'_> {
    fn after(self, select: &'static str) -> Sql {
        let query = sql(select).push(" WHERE room ");
        match self {
            Rows::Of(rooms) => query.push("IN ").push_list(rooms.iter().copied()),
            Rows::FirstAfter(room, seq) => query.push("= $1 AND seq > $2 ORDER BY seq LIMIT 1").bind(room).bind(seq),
            Rows::LastUpTo(room, seq) => {
                query.push("= $1 AND seq <= $2 ORDER BY seq DESC LIMIT 1").bind(room).bind(seq)
            }
        }
    }
}

struct Rebuild<'a> {
    store: &'a Store,
    tx: Tx,
}

impl Store {
    /// Returns the rooms that may have lost events.
    pub(crate) async fn rebuild_events(&self) -> Result<Vec<Uuid>, StoreError> {
        let mut rebuild = Rebuild { store: self, tx: self.begin().await? };
        rebuild.start_new_table().await?;
        let mut damaged = Vec::new();
        let mut all = AllLogs::new(self);
        while let rooms @ [_, ..] = all.next_rooms().await?.as_slice() {
            if rebuild.copy(Rows::Of(rooms)).await?.is_some() {
                continue;
            }
            for &room in rooms {
                if rebuild.copy(Rows::Of(&[room])).await?.is_none() {
                    rebuild.copy_row_by_row(room).await?;
                    damaged.push(room);
                }
            }
        }
        rebuild.tx.forget("damaged_events").await?;
        rebuild.tx.commit().await?;
        Ok(damaged)
    }

    /// None if these rows can't be read, and otherwise the last `seq` among them, if there are any.
    async fn try_rows(&self, rows: Rows<'_>) -> Result<Option<Option<i64>>, StoreError> {
        // Reading each body's length reaches its overflow pages too.
        let select = "SELECT max(seq) AS last_seq, sum(length(body)) AS size FROM (SELECT * FROM events";
        let found = unless_damaged(self.fetch(rows.after(select).push(")")).await)?;
        found.map(|found| found[0].get("last_seq")).transpose()
    }
}

impl Rebuild<'_> {
    async fn start_new_table(&mut self) -> Result<(), StoreError> {
        let definition = self.tx.definition_of("events").await?;
        self.tx.execute(sql("ALTER TABLE events RENAME TO damaged_events")).await?;
        self.tx.define(definition).await
    }

    /// Answers as [`Store::try_rows`] does.
    async fn copy(&mut self, rows: Rows<'_>) -> Result<Option<Option<i64>>, StoreError> {
        let tried = self.store.try_rows(rows).await?;
        if tried.is_some() {
            self.tx.execute(rows.after("INSERT OR IGNORE INTO events SELECT * FROM damaged_events")).await?;
        }
        Ok(tried)
    }

    async fn copy_row_by_row(&mut self, room: Uuid) -> Result<(), StoreError> {
        let store = self.store;
        let can_go_on = async |next: u128| Ok(store.try_rows(Rows::FirstAfter(room, next as i64 - 1)).await?.is_some());
        let mut seq = -1;
        loop {
            seq = match self.copy(Rows::FirstAfter(room, seq)).await? {
                Some(Some(copied)) if copied > seq => copied,
                Some(_) => return Ok(()),
                None => {
                    let end = first_readable((seq + 1) as u128, u32::MAX.into(), &can_go_on).await?;
                    let Some(last_in_damage) = end.map(|next| next as i64 - 1).filter(|last| *last > seq) else {
                        return Ok(());
                    };
                    // The row that follows a damaged leaf lies in the leaf's parent, and is reached from behind.
                    self.copy(Rows::LastUpTo(room, last_in_damage)).await?;
                    last_in_damage
                }
            };
        }
    }
}
