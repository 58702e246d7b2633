//! The indexes that Postgres gets from migration 24. Building them reads the whole history, and a damaged page must not
//! keep a file from opening, so SQLite gets them at the first opening that can read it all.

use sqlx::SqlitePool;

use super::error::StoreError;

const INDEXES: &str = "
CREATE INDEX unclassified_matches ON matches (finished_at, id) WHERE is_classified IS NULL;
CREATE INDEX matches_by_tournament ON matches (tournament, finished_at, id) WHERE tournament IS NOT NULL;

-- The category joins the indexes that there are, so that it costs a match no further row.
DROP INDEX listed_matches;
DROP INDEX matches_by_result;
DROP INDEX listed_participations;
DROP INDEX participations_by_result;
CREATE INDEX listed_matches ON matches (category, finished_at, id) WHERE listed;
CREATE INDEX matches_by_result ON matches
    (game, (CASE WHEN reason = 'aborted' THEN -1 WHEN winner IS NULL THEN 1 ELSE 2 END), listed, category,
     finished_at, id);
CREATE INDEX listed_participations ON participations (player, category, finished_at, id) WHERE listed;
CREATE INDEX participations_by_result ON participations
    (player, game, (coalesce(half_points, CASE WHEN opponent IS NULL THEN -2 ELSE -1 END)), listed, category,
     finished_at, id);";

pub(super) async fn build_missing(writer: &SqlitePool) -> Result<(), StoreError> {
    let built = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = 'matches_by_tournament'");
    if built.fetch_optional(writer).await?.is_some() {
        return Ok(());
    }
    let mut tx = writer.begin().await?;
    match sqlx::query(INDEXES).persistent(false).execute(&mut *tx).await.map_err(StoreError::from) {
        Err(error) if error.is_damaged_page() => {
            tracing::warn!(%error, "can't index the history: run `melonpit check --repair`, and start again");
            Ok(tx.rollback().await?)
        }
        Err(error) => Err(error),
        Ok(_) => Ok(tx.commit().await?),
    }
}
