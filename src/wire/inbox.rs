use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{OfferKind, RoomSummary};
use crate::rules::Seat;

/// One of a player's rooms, and what waits for them there. A finished room is listed only while something does.
#[derive(Serialize, ToSchema)]
pub(crate) struct InboxRoom {
    #[serde(flatten)]
    pub summary: RoomSummary,
    /// The tournament that it is a game of.
    #[schema(required)]
    pub tournament: Option<Uuid>,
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
