//! What the admin page's overview reads: the games under way, each day's counts, and other nodes' warnings.

use std::collections::HashMap;

use serde_json::Value;
use uuid::Uuid;

use super::event_body::is_move;
use super::rooms::NOBODY_HIDDEN;
use crate::{
    store::db::{Row, Store, StoreError, sql, to_json},
    support::time::Millis,
    wire::Warning,
};

/// When a room that is being played was last active.
pub(crate) struct RoomActivity {
    pub id: Uuid,
    pub players: [Uuid; 2],
    /// Whether the public list has it.
    pub is_listed: bool,
    pub is_free_play: bool,
    pub last_move_at: Option<Millis>,
    /// The last move, or else the start of the game.
    pub active_at: Millis,
}

/// A day's start and end, in the server's time.
pub(crate) type DayBounds = (Millis, Millis);

#[derive(Clone, Copy)]
pub(crate) struct DayCount {
    pub games: u32,
    pub players: u32,
}

/// The last event of any kind would not do: a restart writes one to every game with a clock.
const ACTIVITY: &str = concat!(
    "SELECT id, player0, player1, (SELECT at FROM events WHERE room = rooms.id AND ",
    is_move!(),
    r#" ORDER BY seq DESC LIMIT 1) AS last_move_at,
    EXISTS (SELECT 1 FROM agent_games WHERE room = rooms.id) AS is_free_play,
    (SELECT at FROM events WHERE room = rooms.id AND seq <= 2 AND (seq = 0 OR body LIKE '{"sit"%')
     ORDER BY seq DESC LIMIT 1) AS started_at,
    (public"#
);

/// The day is a range of the primary key of `matches`.
const COUNT_DAY: &str = "WITH played AS (SELECT player0, player1 FROM matches \
        WHERE finished_at >= $1 AND finished_at < $2 AND reason <> 'aborted' AND imported IS NULL) \
    SELECT (SELECT count(*) FROM played) AS games, count(*) AS players \
    FROM (SELECT player0 AS player FROM played UNION SELECT player1 FROM played) seated \
    WHERE (SELECT kind FROM players WHERE id = seated.player) NOT IN ('builtin', 'bot', 'agent')";

fn activity(row: &Row) -> Result<RoomActivity, StoreError> {
    let last_move_at: Option<Millis> = row.get("last_move_at")?;
    Ok(RoomActivity {
        id: row.get("id")?,
        players: [row.get("player0")?, row.get("player1")?],
        is_listed: row.get("is_listed")?,
        is_free_play: row.get("is_free_play")?,
        last_move_at,
        active_at: last_move_at.or(row.get("started_at")?).unwrap_or_default(),
    })
}

fn day_count(row: &Row) -> Result<DayCount, StoreError> {
    Ok(DayCount { games: row.get::<i64>("games")? as u32, players: row.get::<i64>("players")? as u32 })
}

impl Store {
    /// The unfinished rooms that have both players, newest first.
    pub(crate) async fn rooms_in_play(&self, limit: u32) -> Result<Vec<Uuid>, StoreError> {
        let query = "SELECT id FROM rooms WHERE player0 IS NOT NULL AND player1 IS NOT NULL ORDER BY id DESC LIMIT $1";
        self.fetch(sql(query).bind(limit)).await?.iter().map(|row| row.get("id")).collect()
    }

    /// Leaves out the rooms that have finished or can't be read.
    pub(crate) async fn room_activity(&self, ids: &[Uuid]) -> Result<Vec<RoomActivity>, StoreError> {
        let query = sql(ACTIVITY).push(NOBODY_HIDDEN).push(") AS is_listed FROM rooms WHERE id IN ");
        let found = self.fetch_for_rooms(ids, |ids| query.clone().push_list(ids.iter().copied())).await?;
        Ok(found.rows.iter().filter_map(|row| activity(row).ok()).collect())
    }

    /// Reads every match of the day.
    pub(crate) async fn count_day(&self, (start, end): DayBounds) -> Result<DayCount, StoreError> {
        day_count(&self.fetch(sql(COUNT_DAY).bind(start).bind(end)).await?.remove(0))
    }

    pub(crate) async fn stored_day_counts(&self, since: Millis) -> Result<HashMap<DayBounds, DayCount>, StoreError> {
        let query = sql("SELECT starts_at, ends_at, games, players FROM daily_counts WHERE starts_at >= $1");
        let read = |row: &Row| Ok(((row.get("starts_at")?, row.get("ends_at")?), day_count(row)?));
        self.fetch(query.bind(since)).await?.iter().map(read).collect()
    }

    pub(crate) async fn store_day_counts(&self, days: &[(DayBounds, DayCount)]) -> Result<(), StoreError> {
        if days.is_empty() {
            return Ok(());
        }
        let rows = days
            .iter()
            .map(|&((start, end), count)| [start.into(), end.into(), count.games.into(), count.players.into()]);
        let insert = "INSERT INTO daily_counts (starts_at, ends_at, games, players) {rows} ON CONFLICT DO NOTHING";
        let mut tx = self.begin().await?;
        tx.execute_rows(insert, rows.collect()).await?;
        tx.commit().await
    }

    /// Replaces what this node has said before.
    pub(crate) async fn set_node_warnings(
        &self,
        node: i64,
        warnings: &[Warning],
        expires_at: Millis,
    ) -> Result<(), StoreError> {
        let upsert = "INSERT INTO node_warnings (node, warnings, expires_at) VALUES ($1, $2, $3) \
                      ON CONFLICT (node) DO UPDATE SET warnings = excluded.warnings, expires_at = excluded.expires_at";
        self.execute(sql(upsert).bind(node).bind(to_json(&warnings)).bind(expires_at)).await.map(drop)
    }

    /// Those of every node but this one. Any that only a newer node knows is left out.
    pub(crate) async fn warnings_elsewhere(&self, node: i64) -> Result<Vec<Warning>, StoreError> {
        let query = sql("SELECT warnings FROM node_warnings WHERE node <> $1 AND expires_at > $2");
        let mut warnings = Vec::new();
        for row in self.fetch(query.bind(node).bind(self.now())).await? {
            let stored: Vec<Value> = serde_json::from_str(row.get("warnings")?).unwrap_or_default();
            warnings.extend(stored.into_iter().filter_map(|warning| serde_json::from_value::<Warning>(warning).ok()));
        }
        Ok(warnings)
    }
}
