use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Player, Wish};

/// Someone whom the caller has played. The score is the caller's, over their last 1,000 games together.
#[derive(Serialize, ToSchema)]
pub(crate) struct Opponent {
    pub player: Player,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// The settings of their last game, as a challenge takes them.
    pub last_game: Wish,
    /// When that game ended.
    #[schema(value_type = String, format = DateTime)]
    pub last_played_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct OpponentList {
    /// The latest 20, from the caller's last 1,000 games.
    pub opponents: Vec<Opponent>,
}
