use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{MatchSummary, Player, PracticeTotals};
use crate::rules::GameKind;

/// Which games, puzzles and lessons count. A blank value is the same as none.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct ProgressFilter {
    /// Finished on or after this RFC 3339 time, such as the teacher's midnight, or this UTC date (`2026-01-31`).
    pub from: Option<String>,
    /// Finished before this RFC 3339 time, or on or before this UTC date.
    pub to: Option<String>,
    /// Only this game.
    #[param(inline)]
    pub game: Option<GameKind>,
}

/// What a class's pupils have played.
#[derive(Serialize, ToSchema)]
pub(crate) struct Progress {
    /// The class's name.
    pub name: String,
    /// In the order of the class's list, also those with no games.
    pub pupils: Vec<PupilProgress>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct PupilProgress {
    pub player: Player,
    /// The name on the teacher's list, with a number if a classmate shares it.
    pub label: String,
    #[serde(flatten)]
    pub totals: ProgressTotals,
    #[serde(flatten)]
    pub practice: PracticeTotals,
}

/// Over finished games, against anyone. Aborted and imported ones don't count.
#[derive(Default, Serialize, ToSchema)]
pub(crate) struct ProgressTotals {
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// The sum of the games' `played_ms`.
    pub played_ms: u64,
    /// When the last of them ended. Null if there is none.
    #[schema(required, value_type = Option<String>, format = DateTime)]
    pub last_played_at: Option<Timestamp>,
}

/// One page of the games that a pupil's progress counts, newest first.
#[derive(Serialize, ToSchema)]
pub(crate) struct PupilGames {
    pub matches: Vec<PupilGame>,
    /// The `cursor` of the next page, or null after the last.
    #[schema(required)]
    pub next: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct PupilGame {
    #[serde(flatten)]
    pub summary: MatchSummary,
    /// The time that both seats took over their moves. A move counts for at most two minutes.
    pub played_ms: u64,
}
