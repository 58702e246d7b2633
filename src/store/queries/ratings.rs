//! Ratings, their history and the leaderboards.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use uuid::Uuid;

use crate::{
    domain::ratings::Rating,
    rules::{GameKind, Seat},
    store::{
        Store, StoreError, Tx,
        db::sql::{Row, Value, sql},
        queries::results::Summary,
    },
    support::time::timestamp,
    wire::{Account, Player, RatingChange},
};

/// An expression over a row of `players`.
pub(in crate::store) const BOARD_OF_PLAYER: &str = "CASE WHEN banned_at IS NULL THEN kind END";
const RATING: &str = "rating, deviation, volatility, games, rated_at";

/// Reads the first five columns.
fn rating(row: &Row) -> Result<Rating, StoreError> {
    Ok(Rating { glicko: (row.get(0)?, row.get(1)?, row.get(2)?).into(), games: row.get(3)?, rated_at: row.get(4)? })
}

impl Store {
    /// Those that exist, by player and game.
    pub(crate) async fn ratings(
        &self,
        players: impl IntoIterator<Item = Uuid>,
    ) -> Result<HashMap<(Uuid, GameKind), Rating>, StoreError> {
        let query = sql("SELECT ").push(RATING).push(", player, game FROM ratings WHERE games > 0 AND player IN ");
        let rows = self.fetch(query.push_list(players)).await?;
        rows.iter().map(|row| Ok(((row.get(5)?, row.named(6)?), rating(row)?))).collect()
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
            let (number, room, rating, change) = (row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?);
            Ok(RatingChange { game, number, room, rating, change, created_at: timestamp(row.get(4)?) })
        };
        self.fetch(query.push_bind(" ORDER BY number DESC LIMIT ", limit)).await?.iter().map(change).collect()
    }

    /// Best first, from below a standing and player. It is one walk down an index, however deep.
    pub(crate) async fn leaders(
        &self,
        game: GameKind,
        board: Account,
        below: (i64, Uuid),
        limit: u32,
    ) -> Result<Vec<(Player, Rating)>, StoreError> {
        let query = sql("SELECT ").push(RATING).push(
            ", id, name, kind FROM ratings CROSS JOIN players WHERE id = player AND game = $1 AND board = $2 \
             AND games > 0 AND (standing, player) < ($3, $4) ORDER BY standing DESC, player DESC LIMIT $5",
        );
        let board =
            if board == Account::Bot { crate::store::PlayerKind::Bot } else { crate::store::PlayerKind::Account };
        let rows = self.fetch(query.bind(game.name()).bind(board.name()).bind(below.0).bind(below.1).bind(limit));
        rows.await?.iter().map(|row| Ok((row.player(5)?, rating(row)?))).collect()
    }
}

impl Tx {
    /// Part of the commit of these rooms' last events, so it happens exactly once.
    pub(in crate::store) async fn write_ratings(&mut self, finished: &[&Summary]) -> Result<(), StoreError> {
        let rated = finished.iter().filter(|summary| summary.settings.rated).filter_map(|summary| {
            let game = summary.settings.setup.game.name();
            let keys = [(summary.players[0]?, game), (summary.players[1]?, game)];
            Some((summary, keys, summary.outcome.half_points(Seat::First)?))
        });
        // Nodes that take their locks in one order can't deadlock.
        let keys: BTreeSet<_> = rated.clone().flat_map(|(_, keys, _)| keys).collect();
        let mut ratings = BTreeMap::new();
        for key in keys {
            ratings.extend(self.lock_rating(key).await?.map(|rating| (key, rating)));
        }

        let mut changes: Vec<[Value; 7]> = Vec::new();
        for (summary, keys, half_points) in rated {
            let [Some(first), Some(second)] = keys.map(|key| ratings.get(&key).copied()) else { continue };
            let after = Rating::after_match([first, second], half_points, summary.at);
            for (((player, game), before), after) in keys.into_iter().zip([first, second]).zip(after) {
                ratings.insert((player, game), after);
                let (number, room, at) = (after.games.into(), summary.id.into(), summary.at.into());
                let (rating, change) = (after.shown().into(), (after.shown() - before.shown()).into());
                changes.push([player.into(), game.into(), number, room, at, rating, change]);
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

    /// Reads a rating, or starts it, and holds its row. None for a player who has no account.
    async fn lock_rating(&mut self, (player, game): (Uuid, &str)) -> Result<Option<Rating>, StoreError> {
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
