use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::Player;
use crate::rules::GameKind;

/// An account's Glicko-2 rating in one game.
#[derive(Serialize, ToSchema)]
pub(crate) struct GameRating {
    pub game: GameKind,
    pub rating: i64,
    pub deviation: i64,
    /// Whether the deviation is above 110. It widens with each week that has no rated match.
    pub provisional: bool,
    /// How many rated matches it rests on.
    pub games: i64,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Profile {
    pub player: Player,
    /// For each game in which the player has a rated match.
    pub ratings: Vec<GameRating>,
    /// A bot's owner.
    #[schema(required)]
    pub owner: Option<Player>,
    pub banned: bool,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

/// What one rated match did.
#[derive(Serialize, ToSchema)]
pub(crate) struct RatingChange {
    pub game: GameKind,
    /// Which of the player's rated matches of this game it was, from 1.
    pub number: i64,
    #[serde(rename = "match")]
    pub room: Uuid,
    /// After the match.
    pub rating: i64,
    pub change: i64,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct RatingHistory {
    /// Newest first.
    pub changes: Vec<RatingChange>,
    /// The `cursor` of the next page, or null after the last.
    #[schema(required)]
    pub next: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Leader {
    /// From 1.
    pub rank: i64,
    pub player: Player,
    #[serde(flatten)]
    pub rating: GameRating,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Leaderboard {
    /// Best first, with provisional ratings after all the others.
    pub leaders: Vec<Leader>,
    /// The `cursor` of the next page, or null after the last.
    #[schema(required)]
    pub next: Option<String>,
}
