//! The category under which a finished match is indexed, and filling it in for the matches of earlier releases.

use uuid::Uuid;

use crate::{
    domain::room::RoomSettings,
    store::db::{Store, StoreError, Value, sql},
    support::time::Millis,
};

/// Each changes pages of several indexes, and a move on SQLite waits for them all.
const MATCHES_AT_ONCE: u32 = 64;

/// As it is stored. Only a casual match can be unlisted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Category {
    Casual = 0,
    Rated = 1,
    FreePlay = 2,
}

impl Category {
    pub(super) const ALL: [Category; 3] = [Category::Casual, Category::Rated, Category::FreePlay];

    pub(super) fn of(settings: &RoomSettings) -> Category {
        match (settings.rated, settings.is_free_play()) {
            (true, _) => Category::Rated,
            (false, true) => Category::FreePlay,
            (false, false) => Category::Casual,
        }
    }
}

impl From<Category> for Value {
    fn from(category: Category) -> Value {
        Value::from(category as i64)
    }
}

impl Store {
    /// Classifies the newest of the matches that need it, and says how many those were. One whose first event can't be
    /// read counts as casual.
    pub(crate) async fn classify_some_matches(&self) -> Result<usize, StoreError> {
        let select = "SELECT finished_at, id FROM matches WHERE is_classified IS NULL \
                      ORDER BY finished_at DESC, id DESC LIMIT $1";
        let found = self.fetch(sql(select).bind(MATCHES_AT_ONCE)).await?;
        if found.is_empty() {
            return Ok(0);
        }
        let ids = found.iter().map(|row| row.get("id")).collect::<Result<Vec<Uuid>, _>>()?;
        let known = self.room_settings(&ids).await?;

        let mut tx = self.begin().await?;
        let mut participations = Vec::<[Value; 4]>::new();
        for (row, id) in found.iter().zip(ids) {
            let at: Millis = row.get("finished_at")?;
            let settings = known.get(&id);
            let category = settings.map_or(Category::Casual, Category::of);
            let tournament = settings.and_then(|settings| settings.tournament);
            // The players are read under the row's lock, since a merge may be changing them.
            let update = "UPDATE matches SET category = $1, tournament = $2, is_classified = TRUE \
                          WHERE finished_at = $3 AND id = $4 RETURNING player0, player1";
            let updated = tx.fetch(sql(update).bind(category).bind(tournament).bind(at).bind(id)).await?;
            let Some(seats) = updated.first().filter(|_| category != Category::Casual) else { continue };
            for seat in ["player0", "player1"] {
                participations.push([seats.get::<Option<Uuid>>(seat)?.into(), at.into(), id.into(), category.into()]);
            }
        }
        let update = "WITH found (player, at, id, category) AS ({rows}) UPDATE participations \
                      SET category = found.category FROM found WHERE participations.player = found.player \
                      AND finished_at = found.at AND participations.id = found.id";
        tx.execute_rows(update, participations).await?;
        tx.commit().await?;
        Ok(found.len())
    }
}
