//! What is asked of a tournament that exists: entries, rounds, rulings and reads.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::Player;
use crate::rules::Seat;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct TournamentWait {
    /// Answer when `version` is no longer this, or with 204 after 15 seconds. It is lower after a backup is restored.
    pub after: Option<u32>,
}

/// Whom to enter: the caller if empty. The other forms are the organiser's.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(examples(json!({}), json!({"bot": 3})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewEntrant {
    /// A built-in bot's level. Each call enters another copy.
    #[serde(default)]
    #[schema(minimum = 1, maximum = 8)]
    pub bot: Option<i64>,
    /// An agent from `GET /agents`, or an entrant who has withdrawn.
    #[serde(default)]
    pub player: Option<Uuid>,
    /// A class that the caller teaches. Its pupils are entered, and those entered before stay as they are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<Uuid>,
    /// With `class`: the pupils to list as withdrawn, so that they can be brought in late. Its other pupils are then
    /// present. Left out, those who have entered stay as they are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub absent: Option<Vec<Uuid>>,
}

/// Who has been entered.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub(crate) enum Entered {
    /// A player, a bot or an agent.
    #[schema(title = "OneEntered")]
    One { player: Player },
    /// The pupils of a class who were not entrants before.
    #[schema(title = "PupilsEntered")]
    Class { added: Vec<Uuid> },
}

/// Which round to begin.
#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct RoundToStart {
    /// If this round has begun already, nothing happens, so that sending the call again is safe.
    pub round: Option<u32>,
}

/// How to end a tournament early.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ending {
    /// Let the games in progress finish, and count. No other game begins.
    #[serde(default)]
    pub wait: bool,
    /// In a series, go on to the next board. Otherwise this board is the last.
    #[serde(default)]
    pub next_board: bool,
}

/// The organiser's result for a game. A game that is still being played ends with it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[schema(examples(json!({"winner": 0})))]
#[serde(deny_unknown_fields)]
pub(crate) struct Ruling {
    /// Null for a draw.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schema(required)]
    pub winner: Option<Seat>,
    /// With no winner: the game scores nothing for either.
    #[serde(default)]
    pub aborted: bool,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct SheetStyle {
    /// Write `2,5` and separate cells with semicolons, as spreadsheets in much of Europe expect.
    #[serde(default)]
    pub decimal_comma: bool,
}
