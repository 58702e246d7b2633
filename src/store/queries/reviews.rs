//! The engine's reviews of finished matches.

use uuid::Uuid;

use crate::{
    engine::Review,
    store::{Store, StoreError, db::sql::sql},
};

impl Store {
    pub(crate) async fn review(&self, id: Uuid) -> Result<Option<Review>, StoreError> {
        let rows = self.fetch(sql("SELECT body FROM reviews WHERE id = $1").bind(id)).await?;
        let unknown = |error| StoreError::Unknown(format!("a review in another form ({error})"));
        rows.first().map(|row| serde_json::from_str(row.get(0)?).map_err(unknown)).transpose()
    }

    /// The first review of a match is the one that stays.
    pub(crate) async fn add_review(&self, id: Uuid, review: &Review) -> Result<(), StoreError> {
        let body = serde_json::to_string(review).expect("a review is plain data");
        let insert = sql("INSERT INTO reviews (id, body) VALUES ($1, $2) ON CONFLICT (id) DO NOTHING");
        self.execute(insert.bind(id).bind(body)).await.map(drop)
    }
}
