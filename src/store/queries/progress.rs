//! The games that count towards a pupil's progress, and how long each took.

use std::collections::HashMap;

use uuid::Uuid;

use super::event_body::is_move;
use crate::{
    rules::GameKind,
    store::db::{Row, Store, StoreError, sql},
    support::time::{Millis, SECOND},
    wire::PupilGame,
};

/// A longer wait is a break, such as the night in a game over days.
const LONGEST_MOVE: Millis = 120 * SECOND;

#[derive(Clone, Copy)]
pub(crate) struct ProgressQuery {
    pub game: Option<GameKind>,
    pub since: Option<Millis>,
    /// The cursor for keyset paging: only games that sort before this time and id.
    pub before: (Millis, Uuid),
}

/// One player's side of a game that was won, drawn or lost.
pub(crate) struct CountedGame {
    pub finished_at: Millis,
    pub id: Uuid,
    pub half_points: i64,
    /// 0 if its log can't be read.
    pub played_ms: u64,
}

impl Store {
    /// Newest first. What a former pupil has played with their account is their own business.
    pub(crate) async fn counted_games(
        &self,
        player: Uuid,
        ProgressQuery { game, since, before }: ProgressQuery,
        limit: u32,
    ) -> Result<Vec<CountedGame>, StoreError> {
        let query = sql("SELECT finished_at, id, half_points FROM participations WHERE half_points IS NOT NULL")
            .push_bind(" AND player = ", player)
            .push(" AND NOT EXISTS (SELECT 1 FROM class_pupils WHERE player = $1 AND left_at < finished_at)")
            .push_bind(" AND (finished_at, id) < (", before.0)
            .push_bind(", ", before.1)
            .push(")")
            .push_some(" AND finished_at >= ", since)
            .push_some(" AND game = ", game.map(GameKind::name))
            .push_bind(" ORDER BY finished_at DESC, id DESC LIMIT ", limit);
        let rows = self.fetch(query).await?;
        let ids = rows.iter().map(|row| row.get("id")).collect::<Result<Vec<Uuid>, _>>()?;
        let times = self.times_played(&ids).await?;
        let counted = |(row, id): (&Row, Uuid)| {
            let played_ms = times.get(&id).copied().unwrap_or(0);
            Ok(CountedGame {
                finished_at: row.get("finished_at")?,
                id,
                half_points: row.get("half_points")?,
                played_ms,
            })
        };
        rows.iter().zip(ids).map(counted).collect()
    }

    /// A move's time runs from the move before it, or from when both seats were taken. No log is replayed for it.
    async fn times_played(&self, rooms: &[Uuid]) -> Result<HashMap<Uuid, u64>, StoreError> {
        let query = |rooms: &[Uuid]| {
            sql(concat!(
                "SELECT room, CAST(sum(CASE WHEN took < $1 THEN took ELSE $1 END) AS BIGINT) AS played_ms FROM \
                 (SELECT room, at - lag(at) OVER (PARTITION BY room ORDER BY seq) AS took, ",
                is_move!(),
                r#" AS is_move FROM events WHERE (seq = 0 OR body LIKE '{"sit"%' OR "#,
                is_move!(),
                ") AND room IN "
            ))
            .bind(LONGEST_MOVE)
            .push_list(rooms.iter().copied())
            .push(") AS timed WHERE is_move GROUP BY room")
        };
        let rows = self.fetch_for_rooms(rooms, query).await?.rows;
        rows.iter().map(|row| Ok((row.get("room")?, row.get::<i64>("played_ms")?.max(0) as u64))).collect()
    }

    /// Leaves out those that can't be read.
    pub(crate) async fn pupil_games(&self, counted: &[CountedGame]) -> Result<Vec<PupilGame>, StoreError> {
        let mut games = Vec::new();
        for &CountedGame { finished_at, id, played_ms, .. } in counted {
            let summary = self.readable_summary((finished_at, id)).await?;
            games.extend(summary.map(|summary| PupilGame { summary, played_ms }));
        }
        Ok(games)
    }
}
