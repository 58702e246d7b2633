use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::{OfferKind, Player, RoomSummary, Wish};
use crate::rules::Seat;

/// One of a player's rooms, and what waits for them there. A finished room is listed only while something does.
#[derive(Serialize, ToSchema)]
pub(crate) struct InboxRoom {
    #[serde(flatten)]
    pub summary: RoomSummary,
    /// This player's seat.
    pub seat: Seat,
    /// As in the room's `state`.
    pub turn: u32,
    /// While the game waits for this player: how long from now until it ends without their move.
    #[schema(required)]
    pub time_left_ms: Option<u64>,
    /// The opponent's offers that wait for an answer.
    pub offers: Vec<OfferKind>,
    /// How many of the opponent's lines of chat are unread.
    pub unread: u32,
}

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
