//! A tournament's socket. A follower says what it shows, and is sent that part, and then how it changes.
//!
//! Rows are kept in maps, and their order in lists beside them, so that a change of order makes a small patch.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Placing, Problem, TournamentGame, TournamentPairing};

/// A frame from a follower.
#[derive(Deserialize, ToSchema)]
#[schema(examples(
    json!({"type": "follow", "id": 1, "show": {"standings": {"from": 0, "count": 20}}}),
    json!({"type": "ping"}),
))]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum FollowerCommand {
    /// Send me this part, in place of any that I asked for before. The answer holds every change made until now.
    Follow {
        /// Repeated in its answer, and in each patch until the next `follow`.
        #[serde(default)]
        id: u32,
        /// With it, the view has `me`, and for an organiser `connected`. An entrant then counts as connected.
        /// A closed site needs a member's, here or on the upgrade. A scoped one may have any scope, but only `play`
        /// counts as connected.
        token: Option<String>,
        #[serde(default)]
        show: Showing,
    },
    /// Ask for a `pong`.
    Ping,
}

/// What a follower shows. A part that is left out is null in the view.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Showing {
    /// Lines of the standings.
    pub standings: Option<Span>,
    pub games: Option<BoardSpan>,
    /// Lines of the standings, with their pairings. In a knockout, boards of the first round, with the ties that they
    /// lead to.
    pub chart: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Span {
    /// From 0.
    pub from: u32,
    #[schema(maximum = 200)]
    pub count: u32,
}

/// Some boards of one round.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BoardSpan {
    /// Left out, the latest round. In an arena, that is the boards in play, and then the others, newest first.
    pub round: Option<u32>,
    /// From 0.
    pub from: u32,
    #[schema(maximum = 200)]
    pub count: u32,
}

pub(crate) type Countdowns = BTreeMap<String, u64>;

/// A frame to a follower.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum FollowerFrame {
    /// It replaces the view that the follower holds. The first answer is one, and so may be any after a stall.
    View {
        id: u32,
        /// The tournament's `*_in_ms` fields that are not null, as of sending.
        #[schema(value_type = BTreeMap<String, u64>)]
        countdowns: Countdowns,
        view: Box<TournamentView>,
    },
    /// It changes the view that the follower holds. Changes that come close together share one.
    Patch {
        id: u32,
        #[schema(value_type = BTreeMap<String, u64>)]
        countdowns: Countdowns,
        patch: Patch,
    },
    /// A command was refused, or with `not_found` the tournament is gone.
    Error(Problem),
    Pong,
    /// The server is stopping. Connect again.
    Restarting,
}

/// How to change an object.
#[derive(Clone, Serialize, ToSchema)]
pub(crate) struct Patch {
    /// The fields to delete, each as the keys that lead to it.
    pub remove: Vec<Vec<String>>,
    /// Where both sides have an object, merge its fields in the same way. Anything else replaces what was there, a
    /// list or a null too.
    #[schema(value_type = Object)]
    pub merge: Map<String, Value>,
}

/// What one follower holds of a tournament.
#[derive(Serialize, ToSchema)]
pub(crate) struct TournamentView {
    #[serde(flatten)]
    pub common: CommonView,
    #[serde(flatten)]
    pub personal: PersonalView,
}

/// What is the same for all followers who show the same.
#[derive(Serialize, ToSchema)]
pub(crate) struct CommonView {
    /// A `Tournament` without `standings`, `pairings` and `games`, and without the fields that are in `countdowns`.
    #[schema(value_type = Object)]
    pub tournament: Value,
    pub counts: TournamentCounts,
    /// The first three of rank 1.
    pub leaders: RankedRows,
    #[schema(required)]
    pub standings: Option<RankedRows>,
    #[schema(required)]
    pub games: Option<ShownGames>,
    #[schema(required)]
    pub chart: Option<ShownChart>,
    /// Everyone whom the pairings of `games` and `chart` name. Each row has only `id` and `label`.
    pub entrants: RankedRows,
}

/// What depends on who follows.
#[derive(Serialize, ToSchema)]
pub(crate) struct PersonalView {
    /// Null unless the follower has entered.
    #[schema(required)]
    pub me: Option<OwnEntry>,
    /// Null unless the follower is an organiser.
    #[schema(required)]
    pub connected: Option<ConnectedEntrants>,
}

#[derive(Clone, Copy, Serialize, ToSchema)]
pub(crate) struct TournamentCounts {
    pub entrants: usize,
    /// The entrants who have not withdrawn.
    pub present: usize,
    pub pupils: usize,
    /// The entrants of rank 1.
    pub leaders: usize,
    /// The games that have no result yet.
    pub in_play: usize,
}

/// Some entrants. The three lists run side by side.
#[derive(Serialize, ToSchema)]
pub(crate) struct RankedRows {
    /// Each one's `number`.
    pub numbers: Vec<u32>,
    pub ranks: Vec<u32>,
    /// Each one's line in the standings, from 1.
    pub lines: Vec<u32>,
    /// By `number`: a `Placing` without its `rank`.
    #[schema(value_type = BTreeMap<String, Object>)]
    pub rows: BTreeMap<u32, Value>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ShownPairing {
    #[serde(flatten)]
    pub pairing: TournamentPairing,
    /// That of its latest game.
    #[schema(required)]
    pub room: Option<Uuid>,
}

/// The key of a board is `ROUND.BOARD`.
#[derive(Serialize, ToSchema)]
pub(crate) struct ShownGames {
    /// How many boards there are to choose from.
    pub total: usize,
    pub order: Vec<String>,
    pub pairings: BTreeMap<String, ShownPairing>,
    pub games: BTreeMap<String, Vec<TournamentGame>>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ShownChart {
    /// How many lines, or first-round boards, there are to choose from.
    pub total: usize,
    /// None in a knockout.
    pub standings: RankedRows,
    /// By `ROUND.BOARD`. They are the latest 100 of each entrant.
    pub pairings: BTreeMap<String, ShownPairing>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct OwnEntry {
    pub placing: Placing,
    /// In the standings, from 1.
    pub line: u32,
    /// The latest.
    #[schema(required)]
    pub pairing: Option<ShownPairing>,
    /// The one to play now.
    #[schema(required)]
    pub game: Option<TournamentGame>,
}

/// The entrants who follow the tournament with their token, on any node, and the programs, which have no page.
#[derive(Serialize, ToSchema)]
pub(crate) struct ConnectedEntrants {
    /// Of those who have not withdrawn.
    pub count: usize,
    /// By `number`, and always true.
    #[schema(value_type = BTreeMap<String, bool>)]
    pub numbers: BTreeMap<u32, bool>,
}

impl FollowerFrame {
    pub(crate) fn encode(&self) -> String {
        serde_json::to_string(self).expect("a frame is plain data")
    }
}
