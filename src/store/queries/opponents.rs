//! The people whom a player has played. Each query reads a bounded part of `participations`, however many games it has.

use uuid::Uuid;

use super::{class_rules::are_kept_apart, players::PLAYER};
use crate::{
    domain::room::RoomSettings,
    store::db::{Store, StoreError, sql},
    wire::{Opponent, Wish},
};

/// Opponents are sought among this many of the latest games, and a score counts this many.
const GAMES_READ: u32 = 1000;

/// Those who can be challenged, each with the last game against them.
const LATEST: &str = concat!(
    "WITH recent AS (SELECT opponent, finished_at, id FROM participations \
        WHERE player = $1 ORDER BY finished_at DESC, id DESC LIMIT $2), \
    ranked AS (SELECT opponent, finished_at, id AS room, \
        row_number() OVER (PARTITION BY opponent ORDER BY finished_at DESC, id DESC) AS place FROM recent) \
    SELECT id, name, kind, room, finished_at FROM ranked JOIN players ON id = opponent \
    WHERE place = 1 AND id <> $1 AND kind IN ('guest', 'pupil', 'account', 'bot') AND banned_at IS NULL \
    AND NOT EXISTS (SELECT 1 FROM blocks WHERE player = $1 AND other = opponent AND NOT only_chat) \
    AND NOT EXISTS (SELECT 1 FROM blocks WHERE player = opponent AND other = $1 AND NOT only_chat) AND NOT ",
    are_kept_apart!("$1", "opponent"),
    " ORDER BY finished_at DESC, room DESC LIMIT $3"
);

fn wish_to_repeat(settings: RoomSettings) -> Wish {
    let RoomSettings { mut setup, clock, rated, fair_start, .. } = settings;
    // The next game draws a board of its own.
    setup.start = setup.start.filter(|_| !fair_start);
    Wish { setup, clock, rated, fair_start, public: false, seat: None }
}

impl Store {
    /// The latest first, leaving out one whose last game can't be read.
    pub(crate) async fn opponents(&self, player: Uuid, limit: u32) -> Result<Vec<Opponent>, StoreError> {
        let rows = self.fetch(sql(LATEST).bind(player).bind(GAMES_READ).bind(limit)).await?;
        let rooms = rows.iter().map(|row| row.get("room")).collect::<Result<Vec<Uuid>, _>>()?;
        let mut settings = self.room_settings(&rooms).await?;

        let mut opponents = Vec::new();
        for (row, room) in rows.iter().zip(rooms) {
            let Some(last_game) = settings.remove(&room).map(wish_to_repeat) else { continue };
            let opponent = PLAYER.read(row)?;
            let [losses, draws, wins] = self.score(player, opponent.id).await?;
            let last_played_at = self.calendar().timestamp(row.get("finished_at")?);
            opponents.push(Opponent { player: opponent, wins, draws, losses, last_game, last_played_at });
        }
        Ok(opponents)
    }

    /// How many games gave the player no, one and two half points.
    async fn score(&self, player: Uuid, opponent: Uuid) -> Result<[u32; 3], StoreError> {
        let query = "SELECT count(*) FILTER (WHERE half_points = 0) AS losses, \
            count(*) FILTER (WHERE half_points = 1) AS draws, count(*) FILTER (WHERE half_points = 2) AS wins \
            FROM (SELECT half_points FROM participations WHERE player = $1 AND opponent = $2 \
            ORDER BY finished_at DESC LIMIT $3) AS latest";
        let rows = self.fetch(sql(query).bind(player).bind(opponent).bind(GAMES_READ)).await?;
        let count = |column| rows[0].get::<i64>(column).map(|count| count as u32);
        Ok([count("losses")?, count("draws")?, count("wins")?])
    }
}
