//! The leaderboards. They are read in the order of an index, which a reader mends where idle time has changed it.

use uuid::Uuid;

use super::Players;
use crate::{
    domain::ratings::SETTLED_STANDING,
    rules::GameKind,
    store::{RankedRating, StoreError},
    support::{
        paging::{bad_cursor, cut_page, page_size},
        time::Millis,
    },
    wire::{Account, Leader, Leaderboard, Problem},
};

/// More than a page, so that a long run of idle ratings takes few commits.
const CHECKED_AT_ONCE: u32 = 500;

/// The rank, standing and id of the last leader on a page. Carrying the rank spares counting those above.
fn read_cursor(cursor: &str) -> Option<(u32, i64, Uuid)> {
    let mut parts = cursor.splitn(3, '.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

/// Those who still stand among the settled, though their ratings have become provisional.
fn idle_players(rows: &[RankedRating], now: Millis) -> Vec<Uuid> {
    let idle = rows.iter().filter(|row| row.standing >= SETTLED_STANDING && row.rating.is_provisional(now));
    idle.map(|row| row.player.id).collect()
}

impl Players {
    pub(crate) async fn leaderboard(
        &self,
        game: GameKind,
        board: Account,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<Leaderboard, Problem> {
        let top = Some((0, i64::MAX, Uuid::max()));
        let (above, standing, id) = cursor.map_or(top, read_cursor).ok_or_else(bad_cursor)?;
        let size = page_size(limit)?;
        let above = i64::from(above);
        let now = self.store.now();
        let mut found = self.leaders_as_of(now, game, board, (standing, id), size + 1).await?;
        let next = cut_page(&mut found, size, |last| {
            format!("{}.{}.{}", above + i64::from(size), last.standing, last.player.id)
        });
        let ranked = (above + 1..).zip(found);
        let leaders = ranked.map(|(rank, row)| Leader { rank, player: row.player, rating: row.rating.view(game, now) });
        Ok(Leaderboard { leaders: leaders.collect(), next })
    }

    /// Idle time only moves a rating down, so a reader meets it before the page on which it belongs.
    async fn leaders_as_of(
        &self,
        now: Millis,
        game: GameKind,
        board: Account,
        below: (i64, Uuid),
        limit: u32,
    ) -> Result<Vec<RankedRating>, StoreError> {
        loop {
            let page = self.store.leaders(game, board, below, limit).await?;
            if idle_players(&page, now).is_empty() {
                return Ok(page);
            }
            let idle = idle_players(&self.store.leaders(game, board, below, CHECKED_AT_ONCE).await?, now);
            // A database that takes no writes still shows its leaderboard.
            if self.store.mark_provisional(game, idle, now).await.unwrap_or(0) == 0 {
                return self.store.leaders(game, board, below, limit).await;
            }
        }
    }
}
