use std::collections::BTreeMap;

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::{Clock, Player};
use crate::rules::GameKind;

/// How the server is doing.
#[derive(Serialize, ToSchema)]
pub(crate) struct ServerStatus {
    /// The version of the node that answers.
    pub version: &'static str,
    /// The date by the server's clock.
    #[schema(value_type = String, format = DateTime)]
    pub now: Timestamp,
    pub database: DatabaseKind,
    pub database_bytes: u64,
    /// What is free on the disk of a SQLite file. Null on Postgres, and if the system doesn't say.
    #[schema(required)]
    pub free_bytes: Option<u64>,
    /// What is wrong on any node, the gravest first.
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DatabaseKind {
    Sqlite,
    Postgres,
}

/// Something that the host should see to.
#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Warning {
    pub code: WarningCode,
    /// Left out for a state that lasts, such as a full disk.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub happened: Option<Occurrences>,
    /// `free_bytes` for `low_disk`, `limit` and `wanted` for `low_open_file_limit`, `service` for `failed_pushes`,
    /// `address` for `untrusted_proxy`, and `cause` for `failed_table_builds`.
    pub values: BTreeMap<String, String>,
}

/// A count starts afresh after a day with none, and when a node restarts.
#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
pub(crate) struct Occurrences {
    pub count: u64,
    #[schema(value_type = String, format = DateTime)]
    pub last_at: Timestamp,
}

/// The set may grow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WarningCode {
    FailedCommits,
    DamagedRooms,
    RewoundRooms,
    LowDisk,
    NatsDown,
    LoadShedding,
    FailedPushes,
    UntrustedProxy,
    LowOpenFileLimit,
    FailedTableBuilds,
}

/// The games under way on all nodes. Only the newest 10,000 are looked at.
#[derive(Serialize, ToSchema)]
pub(crate) struct PlayingNow {
    /// The unfinished games that have both players.
    pub games_under_way: u32,
    /// Whether there are more than were looked at.
    pub has_more: bool,
    /// Those that began, or had a move, in the last 10 minutes.
    pub active_games: u32,
    /// The players of the active games, apart from built-in bots.
    pub active_players: u32,
    /// The 30 that were active last, the latest first. Agents' free play is counted above, but not listed.
    pub games: Vec<GameUnderWay>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct GameUnderWay {
    /// Null unless the room is in the public list, since its id opens it and its chat.
    #[schema(required)]
    pub id: Option<Uuid>,
    pub game: GameKind,
    /// Null if untimed.
    #[schema(required)]
    pub clock: Option<Clock>,
    /// By seat.
    pub players: [Option<Player>; 2],
    /// Null before the first move.
    #[schema(required, value_type = Option<String>, format = DateTime)]
    pub last_move_at: Option<Timestamp>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct DailyCountsQuery {
    /// How many days, up to today. 30 if left out.
    #[param(minimum = 1, maximum = 366)]
    pub days: Option<u32>,
    /// Days begin at midnight in the time zone that is this many minutes ahead of UTC. 0 if left out.
    #[param(minimum = -840, maximum = 840, multiple_of = 15)]
    pub utc_offset_min: Option<i32>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct DailyCounts {
    /// Oldest first. The last is today.
    pub days: Vec<DailyCount>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct DailyCount {
    #[schema(value_type = String, format = Date)]
    pub date: Date,
    /// The games that ended on this day, apart from aborted and imported ones.
    pub games: u32,
    /// The people who played those games. Bots and agents are not counted.
    pub players: u32,
}
