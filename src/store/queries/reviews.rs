//! The engine's reviews of finished matches.

use uuid::Uuid;

use super::review_body::{decode, encode};
use crate::{
    engine::review::{Review, ReviewBasis},
    store::db::{Store, StoreError, sql},
    support::time::Millis,
};

/// The best review that any node has made of a match, and the most that has been tried for it.
pub(crate) struct KeptReview {
    pub review: Review,
    pub knowledge: i64,
    pub table_bytes: i64,
    pub lacks_tables: bool,
    pub attempt: ReviewAttempt,
}

#[derive(Clone, Copy)]
pub(crate) struct ReviewAttempt {
    /// From 1, among those with the same engine and tables.
    pub number: i64,
    /// When another may be made, if this one ran short of time.
    pub retry_at: Option<Millis>,
}

impl Store {
    pub(crate) async fn review(&self, id: Uuid) -> Result<Option<KeptReview>, StoreError> {
        let select =
            sql("SELECT body, knowledge, table_bytes, lacks_tables, attempt, retry_at FROM reviews WHERE id = $1");
        let rows = self.fetch(select.bind(id)).await?;
        let Some(row) = rows.first() else { return Ok(None) };
        Ok(Some(KeptReview {
            review: decode(row.get("body")?)?,
            knowledge: row.get("knowledge")?,
            table_bytes: row.get("table_bytes")?,
            lacks_tables: row.get("lacks_tables")?,
            attempt: ReviewAttempt { number: row.get("attempt")?, retry_at: row.get("retry_at")? },
        }))
    }

    /// The review replaces only a worse one. The attempt is noted either way, so that no node repeats it.
    pub(crate) async fn keep_review(
        &self,
        id: Uuid,
        review: &Review,
        basis: ReviewBasis,
        attempt: ReviewAttempt,
    ) -> Result<(), StoreError> {
        let ReviewBasis { knowledge, table_bytes, lacks_tables, proofs, cut_short } = basis;
        let with_attempt = |text| {
            let statement = sql(text).bind(id).bind(knowledge).bind(table_bytes as i64).bind(lacks_tables);
            statement.bind(attempt.number).bind(attempt.retry_at)
        };
        let replace = with_attempt(
            "INSERT INTO reviews (id, knowledge, table_bytes, lacks_tables, attempt, retry_at, proofs, cut_short, body)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
             ON CONFLICT (id) DO UPDATE SET
                 knowledge = $2, table_bytes = $3, lacks_tables = $4, attempt = $5, retry_at = $6,
                 proofs = $7, cut_short = $8, body = excluded.body
             WHERE (excluded.knowledge, excluded.proofs, -excluded.cut_short, excluded.table_bytes)
                 > (reviews.knowledge, reviews.proofs, -reviews.cut_short, reviews.table_bytes)",
        );
        self.execute(replace.bind(proofs).bind(cut_short).bind(encode(review))).await?;
        let note = with_attempt(
            "UPDATE reviews SET table_bytes = $3, lacks_tables = $4, attempt = $5, retry_at = $6
             WHERE id = $1 AND knowledge = $2 AND (table_bytes, attempt) < ($3, $5)",
        );
        self.execute(note).await.map(drop)
    }
}
