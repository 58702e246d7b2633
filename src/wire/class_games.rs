use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Clock, Player, RoomSummary};
use crate::rules::{GameKind, OptionValue, Options, SeatMove, Start};

/// Friendly games to open for a class. Give `players` or `pairs`, or neither to pair every pupil by lot.
#[derive(Serialize, Deserialize, ToSchema)]
#[schema(examples(
    json!({"game": "sungka", "pairs": [["7c9e6679-7425-40de-944b-e07fc1f90ae7", "0b4f2a6e-91d3-4c58-a7e2-5d3c8f1b6a90"]]}),
))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewFriendlyGames {
    pub game: GameKind,
    /// Options by name, as `GET /games` lists them.
    #[serde(default)]
    #[schema(value_type = Option<std::collections::BTreeMap<String, OptionValue>>)]
    pub rules: Option<Options>,
    /// A position that every game starts from.
    #[serde(default)]
    pub start: Option<Start>,
    /// Moves that stand from the start of every game, as in `POST /rooms`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 3000)]
    pub moves: Vec<SeatMove>,
    /// For Kalah with six pits of four seeds: each game starts from a proved draw, drawn by lot.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fair_start: bool,
    /// Left out, the games are untimed.
    #[serde(default)]
    pub clock: Option<Clock>,
    /// The pupils to pair by lot. The caller may be among them.
    #[serde(default)]
    pub players: Option<Vec<Uuid>>,
    /// Each game's players, by seat. The caller may be among them.
    #[serde(default)]
    pub pairs: Option<Vec<[Uuid; 2]>>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct FriendlyGames {
    pub games: Vec<FriendlyGame>,
    /// Those who got no game: the odd one out, and any whom blocks keep from everyone who was left.
    pub left_over: Vec<Player>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct FriendlyGame {
    /// Its room's id.
    pub id: Uuid,
    /// By seat.
    pub players: [Player; 2],
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ClassGames {
    /// Newest first.
    pub games: Vec<ClassGame>,
}

/// An unfinished game of one of a class's pupils.
#[derive(Serialize, ToSchema)]
pub(crate) struct ClassGame {
    #[serde(flatten)]
    pub room: RoomSummary,
    #[schema(required)]
    pub tournament: Option<Uuid>,
    /// Whether a teacher paired it as a friendly game.
    pub friendly: bool,
}
