//! Ratings, their history and the leaderboards.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use skillratings::glicko2::Glicko2Rating;
use uuid::Uuid;

use super::{
    players::{PLAYER, PlayerKind},
    results::FinishedRoom,
};
use crate::{
    domain::ratings::{self, IDLE_PERIOD, Rating, SETTLED_STANDING},
    rules::{GameKind, Seat},
    store::db::{Row, Store, StoreError, Tx, Value, sql},
    support::time::Millis,
    wire::{Account, Player, RatingChange},
};

/// An expression over a row of `players`.
pub(super) const BOARD_OF_PLAYER: &str = "CASE WHEN banned_at IS NULL THEN kind END";
const RATING: &str = "rating, deviation, volatility, games, rated_at";

/// A player, and a game's name.
type RatingKey = (Uuid, &'static str);

/// A row of a leaderboard.
pub(crate) struct RankedRating {
    pub player: Player,
    pub rating: Rating,
    /// As stored. It doesn't follow idle time until [`Store::mark_provisional`] is called.
    pub standing: i64,
}

struct RatedMatch<'a> {
    room: &'a FinishedRoom,
    /// By seat.
    keys: [RatingKey; 2],
    /// The first seat's score.
    half_points: u8,
}

impl RatedMatch<'_> {
    fn of(room: &FinishedRoom) -> Option<RatedMatch<'_>> {
        if !room.moves_ratings {
            return None;
        }
        let game = room.settings.setup.game.name();
        let keys = [(room.players[0]?, game), (room.players[1]?, game)];
        Some(RatedMatch { room, keys, half_points: room.outcome.half_points(Seat::First)? })
    }
}

pub(super) fn glicko(row: &Row) -> Result<Glicko2Rating, StoreError> {
    Ok(ratings::from_stored(Glicko2Rating {
        rating: row.get("rating")?,
        deviation: row.get("deviation")?,
        volatility: row.get("volatility")?,
    }))
}

fn rating(row: &Row) -> Result<Rating, StoreError> {
    Ok(Rating { glicko: glicko(row)?, games: row.get("games")?, rated_at: row.get("rated_at")? })
}

fn change_row((player, game): RatingKey, room: &FinishedRoom, before: Rating, after: Rating) -> [Value; 7] {
    let change = after.shown() - before.shown();
    [
        player.into(),
        game.into(),
        after.games.into(),
        room.id.into(),
        room.at.into(),
        after.shown().into(),
        change.into(),
    ]
}

impl Store {
    /// Those that exist, by player and game.
    pub(crate) async fn ratings(
        &self,
        players: impl IntoIterator<Item = Uuid>,
    ) -> Result<HashMap<(Uuid, GameKind), Rating>, StoreError> {
        let query = sql("SELECT ").push(RATING).push(", player, game FROM ratings WHERE games > 0 AND player IN ");
        let rows = self.fetch(query.push_list(players)).await?;
        rows.iter().map(|row| Ok(((row.get("player")?, row.get_enum("game")?), rating(row)?))).collect()
    }

    /// Newest first.
    pub(crate) async fn rating_changes(
        &self,
        player: Uuid,
        game: GameKind,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<RatingChange>, StoreError> {
        let query = sql("SELECT number, room, rating, change, at FROM rating_changes WHERE player = $1 AND game = $2");
        let query = query.bind(player).bind(game.name()).push_some(" AND number < ", before);
        let change = |row: &Row| {
            let after: i64 = row.get("rating")?;
            let [before, after] = [after.saturating_sub(row.get("change")?), after].map(ratings::shown_within_bounds);
            Ok(RatingChange {
                game,
                number: row.get("number")?,
                room: row.get("room")?,
                rating: after,
                change: after - before,
                created_at: self.calendar().timestamp(row.get("at")?),
            })
        };
        self.fetch(query.push_bind(" ORDER BY number DESC LIMIT ", limit)).await?.iter().map(change).collect()
    }

    /// Best first, by keyset paging from below a standing and player, so a deep page costs no more than the first.
    pub(crate) async fn leaders(
        &self,
        game: GameKind,
        board: Account,
        below: (i64, Uuid),
        limit: u32,
    ) -> Result<Vec<RankedRating>, StoreError> {
        let query = sql("SELECT ").push(RATING).push(
            ", standing, id, name, kind FROM ratings CROSS JOIN players WHERE id = player AND game = $1 AND board = $2 \
             AND games > 0 AND (standing, player) < ($3, $4) ORDER BY standing DESC, player DESC LIMIT $5",
        );
        let board = if board == Account::Bot { PlayerKind::Bot } else { PlayerKind::Account };
        let rows = self.fetch(query.bind(game.name()).bind(board.name()).bind(below.0).bind(below.1).bind(limit));
        let ranked = |row: &Row| {
            Ok(RankedRating { player: PLAYER.read(row)?, rating: rating(row)?, standing: row.get("standing")? })
        };
        rows.await?.iter().map(ranked).collect()
    }

    /// Moves these idle players among the provisional on their leaderboard, but for any who have just played. Returns
    /// how many it moved.
    pub(crate) async fn mark_provisional(
        &self,
        game: GameKind,
        players: Vec<Uuid>,
        now: Millis,
    ) -> Result<u64, StoreError> {
        let update = "UPDATE ratings SET standing = standing - $1 WHERE game = $2 AND player IN \
                      (SELECT player FROM ratings WHERE game = $2 AND standing >= $1 AND rated_at <= $3 AND player IN ";
        let update = sql(update).bind(SETTLED_STANDING).bind(game.name()).bind(now - IDLE_PERIOD).push_list(players);
        // It waits for no row, so it can't deadlock with the journal.
        let update = update.push(if self.is_shared() { " FOR UPDATE SKIP LOCKED)" } else { ")" });
        let mut tx = self.begin().await?;
        let moved = tx.execute(update).await?;
        tx.commit().await?;
        Ok(moved)
    }
}

impl Tx {
    /// Part of the commit of these rooms' last events, so it happens exactly once.
    pub(in crate::store) async fn write_ratings(&mut self, finished: &[&FinishedRoom]) -> Result<(), StoreError> {
        let mut matches: Vec<RatedMatch> = finished.iter().filter_map(|room| RatedMatch::of(room)).collect();
        if matches.is_empty() {
            return Ok(());
        }
        let players = BTreeSet::from_iter(matches.iter().flat_map(|rated| rated.keys).map(|(player, _)| player));
        let owners = self.owners_of_bots(players).await?;
        // One person could decide the result of a game in which they control both seats.
        let controller = |(player, _): RatingKey| owners.get(&player).copied().unwrap_or(player);
        matches.retain(|rated| controller(rated.keys[0]) != controller(rated.keys[1]));
        // Nodes that take their locks in the same order can't deadlock.
        let sorted_keys: BTreeSet<RatingKey> = matches.iter().flat_map(|rated| rated.keys).collect();
        let mut ratings = BTreeMap::new();
        for key in sorted_keys {
            if let Some(rating) = self.lock_rating(key).await? {
                ratings.insert(key, rating);
            }
        }

        let mut changes = Vec::new();
        for RatedMatch { room, keys, half_points } in matches {
            let [Some(first), Some(second)] = keys.map(|key| ratings.get(&key).copied()) else { continue };
            let before = [first, second];
            let after = Rating::after_match(before, half_points, room.at);
            for seat in Seat::BOTH {
                ratings.insert(keys[seat], after[seat]);
                changes.push(change_row(keys[seat], room, before[seat], after[seat]));
            }
        }
        let insert = "INSERT INTO rating_changes (player, game, number, room, at, rating, change) {rows}";
        self.execute_rows(insert, changes).await?;
        for ((player, game), new) in ratings {
            let update = "UPDATE ratings SET rating = $1, deviation = $2, volatility = $3, games = $4, rated_at = $5, \
                          standing = $6 WHERE player = $7 AND game = $8";
            let update = sql(update).bind(new.glicko.rating).bind(new.glicko.deviation).bind(new.glicko.volatility);
            self.execute(update.bind(new.games).bind(new.rated_at).bind(new.standing()).bind(player).bind(game))
                .await?;
        }
        Ok(())
    }

    /// By bot, for those of these players who are bots.
    async fn owners_of_bots(&mut self, players: BTreeSet<Uuid>) -> Result<HashMap<Uuid, Uuid>, StoreError> {
        let query = sql("SELECT player, owner FROM accounts WHERE owner IS NOT NULL AND player IN ").push_list(players);
        self.fetch(query).await?.iter().map(|row| Ok((row.get("player")?, row.get("owner")?))).collect()
    }

    /// Reads a rating, or creates it, and locks its row. None for a player who has no account.
    async fn lock_rating(&mut self, (player, game): RatingKey) -> Result<Option<Rating>, StoreError> {
        let new = Rating::default().glicko;
        let upsert = sql("INSERT INTO ratings (player, game, standing, ")
            .push(RATING)
            .push(", board) SELECT id, $2, 0, $3, $4, $5, 0, 0, ")
            .push(BOARD_OF_PLAYER)
            .push(" FROM players WHERE id = $1 AND kind IN ('account', 'bot')")
            .push(" ON CONFLICT (player, game) DO UPDATE SET games = ratings.games RETURNING ")
            .push(RATING);
        let upsert = upsert.bind(player).bind(game).bind(new.rating).bind(new.deviation).bind(new.volatility);
        self.fetch(upsert).await?.first().map(rating).transpose()
    }
}
