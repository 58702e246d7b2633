//! What decides how much of a match may be shown beyond this site. A page of many boards shares these reads.

use uuid::Uuid;

use crate::store::db::{BatchedQuery, Key, Store, StoreError};

static PUBLIC_NAMES: BatchedQuery = BatchedQuery {
    before_keys: "SELECT id, name FROM players WHERE kind <> 'pupil' AND id IN ",
    after_keys: "",
    key_column: "id",
};

static TAKEN_DOWN: BatchedQuery =
    BatchedQuery { before_keys: "SELECT room FROM hidden_matches WHERE room IN ", after_keys: "", key_column: "room" };

impl Store {
    /// None for a free seat, and for a pupil of any class or tournament, whatever its rules.
    pub(crate) async fn public_names(&self, seats: [Option<Uuid>; 2]) -> Result<[Option<String>; 2], StoreError> {
        tokio::try_join!(self.public_name(seats[0]), self.public_name(seats[1])).map(Into::into)
    }

    async fn public_name(&self, id: Option<Uuid>) -> Result<Option<String>, StoreError> {
        let Some(id) = id else { return Ok(None) };
        self.batched_reads().fetch(&PUBLIC_NAMES, Key::Id(id)).await?.first().map(|row| row.get("name")).transpose()
    }

    pub(crate) async fn is_taken_down(&self, room: Uuid) -> Result<bool, StoreError> {
        Ok(!self.batched_reads().fetch(&TAKEN_DOWN, Key::Id(room)).await?.is_empty())
    }
}
