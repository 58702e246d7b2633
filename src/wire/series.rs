use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{BoardSize, Format, Player, TournamentStatus};

/// Tournaments that one field plays in turn, each on another board, with their points added up.
#[derive(Serialize, ToSchema)]
pub(crate) struct Series {
    /// The id of its first tournament. The page is `/series/{id}`.
    pub id: Uuid,
    /// That of its latest tournament.
    pub name: String,
    pub organiser: Player,
    pub format: Format,
    pub status: TournamentStatus,
    /// In order of play. One whose tournament was deleted is left out, and so are those after an early end.
    pub boards: Vec<SeriesBoard>,
    /// Everyone who is an entrant on any board, best first.
    pub standings: Vec<SeriesPlacing>,
}

/// One column of a series' table.
#[derive(Serialize, ToSchema)]
pub(crate) struct SeriesBoard {
    pub size: BoardSize,
    /// Null until the board before has finished.
    #[schema(required)]
    pub tournament: Option<Uuid>,
    pub status: TournamentStatus,
}

/// An entrant's line in a series' table.
#[derive(Serialize, ToSchema)]
pub(crate) struct SeriesPlacing {
    /// From 1, by `total` alone. Equal totals share a rank.
    pub rank: u32,
    pub player: Player,
    /// The name to show. Entrants of one name are numbered in order of entry.
    pub label: String,
    /// An agent's `info:authors`, or empty.
    pub authors: String,
    /// For each of `boards`. Null if that board has not begun, or the entrant had no part in it.
    pub points: Vec<Option<f64>>,
    pub total: f64,
    /// Whether they are out of the latest tournament.
    pub withdrawn: bool,
}
