use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::{Clock, Player};
use crate::rules::{GameKind, OptionValue, Options, Outcome, Seat};

/// What has become of a fixture. One that is `declined`, `cancelled` or `expired` never began, and is no match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FixtureStatus {
    Waiting,
    Playing,
    Finished,
    Declined,
    Cancelled,
    Expired,
}

/// A room that was opened with `reserved`, for others to play in.
#[derive(Serialize, ToSchema)]
pub(crate) struct Fixture {
    /// Its room's id, and its match's. The page is `/r/{id}`.
    pub id: Uuid,
    /// Who opened it.
    pub opener: Player,
    pub game: GameKind,
    /// Every option, defaults too.
    #[schema(value_type = std::collections::BTreeMap<String, OptionValue>)]
    pub rules: Options,
    /// Null if untimed.
    #[schema(required)]
    pub clock: Option<Clock>,
    pub public: bool,
    pub rated: bool,
    pub fair_start: bool,
    /// By seat: who has it, or whom it is reserved for. Null for a seat that anyone may take.
    pub players: [Option<Player>; 2],
    /// By seat: whether its player has taken it.
    pub joined: [bool; 2],
    pub status: FixtureStatus,
    /// Null unless it was declined.
    #[schema(required)]
    pub declined_by: Option<Seat>,
    /// Null until it is over. The reason is `aborted` if it never began.
    #[schema(required)]
    pub result: Option<Outcome>,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
    /// While it waits: when it expires, unless both seats are taken by then.
    #[schema(required, value_type = Option<String>, format = DateTime)]
    pub expires_at: Option<Timestamp>,
}

/// One page of fixtures, newest first.
#[derive(Serialize, ToSchema)]
pub(crate) struct FixturePage {
    pub fixtures: Vec<Fixture>,
    /// The `cursor` of the next page, or null after the last.
    #[schema(required)]
    pub next: Option<String>,
}

/// Which fixtures to list.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct FixtureFilter {
    /// Only those with this status.
    #[param(inline)]
    pub status: Option<FixtureStatus>,
    /// 50 if left out.
    #[param(minimum = 1, maximum = 200)]
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}
