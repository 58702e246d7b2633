//! Everyone whom a player has played, a page at a time.

use uuid::Uuid;

use super::history_search::MatchQuery;
use crate::{
    store::db::{Row, Store, StoreError, sql},
    support::time::Millis,
};

/// Steps through `participations_by_opponent` from one opponent to the next, however many games lie between.
const AFTER: &str = "WITH RECURSIVE met (opponent, place) AS ( \
    SELECT (SELECT opponent FROM participations WHERE player = $1 AND opponent > $2 ORDER BY opponent LIMIT 1), 1 \
    UNION ALL SELECT (SELECT k.opponent FROM participations k WHERE k.player = $1 AND k.opponent > met.opponent \
        ORDER BY k.opponent LIMIT 1), place + 1 FROM met WHERE met.opponent IS NOT NULL AND place < $3) \
    SELECT opponent AS id FROM met WHERE opponent IS NOT NULL ORDER BY place";

/// Who sat in a match.
pub(crate) struct MatchSeats {
    /// When it ended, and its id.
    pub key: (Millis, Uuid),
    pub players: [Option<Uuid>; 2],
}

fn match_seats(row: &Row) -> Result<MatchSeats, StoreError> {
    Ok(MatchSeats {
        key: (row.get("finished_at")?, row.get("id")?),
        players: [row.get("player0")?, row.get("player1")?],
    })
}

impl Store {
    /// In the order of their ids. Unlisted matches count, so only the player may see the answer.
    pub(crate) async fn opponents_after(&self, player: Uuid, after: Uuid, limit: u32) -> Result<Vec<Uuid>, StoreError> {
        self.fetch_ids(sql(AFTER).bind(player).bind(after).bind(limit)).await
    }

    /// Newest first.
    pub(crate) async fn seats_of_matches(&self, query: &MatchQuery, limit: u32) -> Result<Vec<MatchSeats>, StoreError> {
        let select = sql("SELECT m.finished_at, m.id, m.player0, m.player1 ");
        self.fetch(query.sql(select, limit, !self.is_shared())).await?.iter().map(match_seats).collect()
    }

    pub(crate) async fn has_played(&self, player: Uuid, opponent: Uuid) -> Result<bool, StoreError> {
        let query = sql("SELECT 1 FROM participations WHERE player = $1 AND opponent = $2 LIMIT 1");
        Ok(!self.fetch(query.bind(player).bind(opponent)).await?.is_empty())
    }
}
