//! Going past rooms that can't be read. An outage is never taken for damage: it fails the whole read.

use std::collections::HashMap;

use uuid::Uuid;

use crate::store::db::{Row, Sql, Store, StoreError};

/// What a statement about several rooms could read.
#[derive(Default)]
pub(in crate::store) struct RoomRows {
    /// The rows of one room are in the statement's order.
    pub rows: Vec<Row>,
    /// The rooms that lie on damaged pages. They have been reported.
    pub unreadable: HashMap<Uuid, StoreError>,
}

/// None if the read met damage.
pub(super) fn unless_damaged<T>(read: Result<T, StoreError>) -> Result<Option<T>, StoreError> {
    match read {
        Err(error) if error.is_damage() => Ok(None),
        read => read.map(Some),
    }
}

impl Store {
    /// Logs and counts a room that can't be read, and gives the error for it.
    pub(crate) fn report_unreadable(&self, room: Uuid, cause: impl ToString) -> StoreError {
        let error = StoreError::Unreadable { room, cause: cause.to_string() };
        self.damage_log().report(&error);
        error
    }

    /// Reports an error that came of reading this room, if it is damage.
    pub(in crate::store) fn report_if_damage(&self, room: Uuid, error: StoreError) -> StoreError {
        match error {
            StoreError::Unreadable { cause, .. } => self.report_unreadable(room, cause),
            error if error.is_damage() => self.report_unreadable(room, error),
            outage => outage,
        }
    }

    /// Runs one statement for all these rooms. If it meets a damaged page, each room gets a statement of its own.
    pub(in crate::store) async fn fetch_for_rooms(
        &self,
        rooms: &[Uuid],
        statement: impl Fn(&[Uuid]) -> Sql,
    ) -> Result<RoomRows, StoreError> {
        let mut found = RoomRows::default();
        if rooms.is_empty() {
            return Ok(found);
        }
        match self.fetch(statement(rooms)).await {
            Err(error) if error.is_damage() => {}
            rows => return Ok(RoomRows { rows: rows?, ..found }),
        }
        for &room in rooms {
            match self.fetch(statement(&[room])).await {
                Err(error) if error.is_damage() => {
                    found.unreadable.insert(room, self.report_unreadable(room, error));
                }
                rows => found.rows.extend(rows?),
            }
        }
        Ok(found)
    }
}
