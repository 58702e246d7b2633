//! Finding and deleting what the host doesn't keep for ever. Each search reads one page of a table's key.

use uuid::Uuid;

use super::repair::Indexed;
use crate::{
    domain::room::Room,
    store::db::{Sql, Store, StoreError, Tx, sql},
    support::time::Millis,
};

const ROWS_AT_ONCE: u32 = 500;

/// Of the player `p`: a guest with no part in anything, who has not been made, signed in or chatted since `$1`.
/// For a `NOT EXISTS`, Postgres may read all of `participations`.
const IS_IDLE_GUEST: &str = "p.kind = 'guest' AND p.banned_at IS NULL AND p.created_at < $1 \
    AND NOT EXISTS (SELECT 1 FROM tokens WHERE player = p.id AND created_at >= $1) \
    AND (SELECT 1 FROM participations WHERE player = p.id LIMIT 1) IS NULL \
    AND NOT EXISTS (SELECT 1 FROM rooms WHERE player0 = p.id) \
    AND NOT EXISTS (SELECT 1 FROM rooms WHERE player1 = p.id) \
    AND NOT EXISTS (SELECT 1 FROM challenges WHERE maker = p.id) \
    AND NOT EXISTS (SELECT 1 FROM challenges WHERE target = p.id AND fixture IS NOT NULL) \
    AND NOT EXISTS (SELECT 1 FROM fixtures WHERE opener = p.id) \
    AND NOT EXISTS (SELECT 1 FROM chat WHERE author = p.id AND at >= $1) \
    AND NOT EXISTS (SELECT 1 FROM tournaments WHERE organiser = p.id) \
    AND NOT EXISTS (SELECT 1 FROM tournament_entrants WHERE player = p.id) \
    AND NOT EXISTS (SELECT 1 FROM report_players WHERE player = p.id) \
    AND NOT EXISTS (SELECT 1 FROM invited_players WHERE player = p.id) \
    AND NOT EXISTS (SELECT 1 FROM puzzle_ratings WHERE player = p.id) \
    AND NOT EXISTS (SELECT 1 FROM finished_lessons WHERE player = p.id) \
    AND NOT EXISTS (SELECT 1 FROM class_teachers WHERE player = p.id)";

/// Of the match `m`.
const IS_ABORTED_GAME: &str = "m.reason = 'aborted' AND m.imported IS NULL";
/// Of the match `m`. The ladder must take a game in first.
const IS_AGENT_GAME: &str = "EXISTS (SELECT 1 FROM players WHERE id IN (m.player0, m.player1) AND kind = 'agent') \
    AND NOT EXISTS (SELECT 1 FROM agent_games WHERE room = m.id)";

#[derive(Clone, Copy)]
pub(crate) enum Expiring {
    AbortedGames,
    AgentGames,
    IdleGuests,
}

/// Those of a page that have expired, and where the next page begins.
pub(crate) struct Expired {
    pub ids: Vec<Uuid>,
    pub next: Option<(Millis, Uuid)>,
}

fn page_of_games(condition: &'static str, before: Millis, after: (Millis, Uuid)) -> Sql {
    let query = sql("SELECT finished_at AS at, id, ").push(condition).push(
        " AS is_expired FROM matches m WHERE finished_at < $1 AND (finished_at, id) > ($2, $3) \
         ORDER BY finished_at, id LIMIT $4",
    );
    query.bind(before).bind(after.0).bind(after.1).bind(ROWS_AT_ONCE)
}

/// Players are paged by their ids alone. With the limit outside, Postgres would plan for every player.
fn page_of_players(before: Millis, after: Uuid) -> Sql {
    let query = sql("SELECT CAST(0 AS BIGINT) AS at, p.id, CASE WHEN ").push(IS_IDLE_GUEST).bind(before);
    let query = query.push(" THEN TRUE ELSE FALSE END AS is_expired FROM (SELECT * FROM players");
    query.push_bind(" WHERE id > ", after).push_bind(" ORDER BY id LIMIT ", ROWS_AT_ONCE).push(") AS p ORDER BY p.id")
}

impl Store {
    pub(crate) async fn expired(
        &self,
        expiring: Expiring,
        before: Millis,
        after: (Millis, Uuid),
    ) -> Result<Expired, StoreError> {
        let query = match expiring {
            Expiring::AbortedGames => page_of_games(IS_ABORTED_GAME, before, after),
            Expiring::AgentGames => page_of_games(IS_AGENT_GAME, before, after),
            Expiring::IdleGuests => page_of_players(before, after.1),
        };
        let mut page = Expired { ids: Vec::new(), next: None };
        for row in self.fetch(query).await? {
            let id = row.get("id")?;
            page.next = Some((row.get("at")?, id));
            page.ids.extend(row.get::<bool>("is_expired")?.then_some(id));
        }
        Ok(page)
    }

    /// Deletes a finished match of two players, with its chat, its comments and its place in their totals.
    pub(crate) async fn delete_match(&self, room: &Room) -> Result<(), StoreError> {
        let mut tx = self.begin().await?;
        // This comes first, so that two nodes take turns.
        tx.execute(sql("DELETE FROM events WHERE room = $1").bind(room.id)).await?;
        tx.remove_from_indexes(room.id, &Indexed::of_match(room)).await?;
        tx.execute(sql("DELETE FROM chat WHERE room = $1").bind(room.id)).await?;
        tx.execute(sql("DELETE FROM hidden_matches WHERE room = $1").bind(room.id)).await?;
        tx.delete_comments_in(room).await?;
        tx.execute(sql("DELETE FROM fixtures WHERE room = $1").bind(room.id)).await?;
        let marks = sql("DELETE FROM inbox_marks WHERE room = $1 AND player IN ").bind(room.id);
        tx.execute(marks.push_list(room.players.into_iter().flatten())).await?;
        tx.commit().await
    }
}

impl Tx {
    /// Begins the guest's deletion. False if they are idle no longer, and then the transaction must be dropped.
    pub(crate) async fn begin_expiry(&mut self, guest: Uuid, before: Millis, now: Millis) -> Result<bool, StoreError> {
        self.lock_against_seating(guest).await?;
        let query = sql("SELECT 1 FROM players p WHERE ").push(IS_IDLE_GUEST).bind(before);
        if self.fetch(query.push_bind(" AND p.id = ", guest)).await?.is_empty() {
            return Ok(false);
        }
        self.touch_player(guest, now).await?;
        self.begin_departure(guest, None, now).await.map(|()| true)
    }
}
