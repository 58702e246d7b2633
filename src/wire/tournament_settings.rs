//! What an organiser chooses for a tournament.

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::Clock;
use crate::rules::{GameKind, OptionValue, Options, Setup, Start};

/// How a tournament's rounds are paired. The set may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Format {
    /// Everyone meets everyone.
    RoundRobin,
    /// A few rounds, each between entrants on like scores.
    Swiss,
    /// The loser of a tie is out.
    Knockout,
    /// For a set time, entrants are paired again as soon as they are free. A win is 2 points, and a draw 1.
    Arena,
}

/// The order in which a Swiss or a knockout takes its entrants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Seeding {
    /// By lot.
    #[default]
    Random,
    /// By rating in the tournament's game, with the unrated last.
    Rating,
}

impl Seeding {
    fn is_default(&self) -> bool {
        *self == Seeding::default()
    }
}

/// The size of a Kalah board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BoardSize {
    /// On each side.
    #[schema(minimum = 3, maximum = 12)]
    pub pits: u8,
    /// In each pit.
    #[schema(minimum = 1, maximum = 12)]
    pub seeds: u8,
}

impl BoardSize {
    pub(crate) fn applied_to(self, setup: &Setup) -> Setup {
        setup.clone().with_rule("pits", i64::from(self.pits)).with_rule("seeds", i64::from(self.seeds))
    }
}

/// A tournament to create. The caller is its organiser, and is not entered.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(examples(
    json!({"name": "Spring Cup", "format": "swiss", "game": "kalah", "clock": {"initial_s": 300, "increment_s": 3}}),
))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewTournament {
    /// Up to 64 characters.
    pub name: String,
    pub format: Format,
    pub game: GameKind,
    /// Options by name, as `GET /games` lists them.
    #[serde(default)]
    #[schema(value_type = Option<std::collections::BTreeMap<String, OptionValue>>)]
    pub rules: Option<Options>,
    /// A position that every game starts from.
    #[serde(default)]
    pub start: Option<Start>,
    /// Left out, the games are untimed.
    #[serde(default)]
    pub clock: Option<Clock>,
    /// Swiss only. Left out, enough to find a winner among those who have entered at the start.
    #[serde(default)]
    #[schema(minimum = 1, maximum = 30)]
    pub rounds: Option<u32>,
    /// 1 (the default), or 2 with the seats swapped.
    #[serde(default)]
    #[schema(minimum = 1, maximum = 2)]
    pub games_per_pairing: Option<u32>,
    /// Whether each round waits for the organiser's `start`.
    #[serde(default)]
    pub manual_rounds: bool,
    /// The pause between rounds (default 10). There is none when only bots play.
    #[serde(default)]
    #[schema(maximum = 604800)]
    pub break_s: Option<u32>,
    /// The time for a seat's first move, after which it loses as `abandoned`. The default is 60, or a
    /// correspondence clock's time for a move.
    #[serde(default)]
    #[schema(minimum = 1, maximum = 2592000)]
    pub show_up_s: Option<u32>,
    /// Whether it is listed for everyone. Its id opens it either way.
    #[serde(default)]
    pub public: bool,
    /// Whether only the organiser may enter players.
    #[serde(default)]
    pub closed: bool,
    /// Whether its games have chat (the default).
    #[serde(default)]
    pub chat: Option<bool>,
    /// An arena needs it: how long games go on beginning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 720)]
    pub minutes: Option<u32>,
    /// When it starts by itself, within a year. With fewer than two entrants then, it starts a minute after the second
    /// enters. An arena, or a field of programs, starts at once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub starts_at: Option<Timestamp>,
    /// Whether its games move ratings. It then needs the default rules and start, or `fair_start`, and takes only
    /// accounts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rated: bool,
    /// For Kalah with six pits of four seeds: each pairing plays all its games on one proved draw, drawn by lot.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fair_start: bool,
    /// `rating` is for a Swiss or a knockout.
    #[serde(default, skip_serializing_if = "Seeding::is_default")]
    pub seeding: Seeding,
    /// Makes it the first of a series, for agents and bots in Kalah. When it finishes, its entrants play a new
    /// tournament with the same settings on the next of these boards, and so on. `GET /series/{id}` adds up the points.
    /// Not with a knockout, `start`, `fair_start` or `rated`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 11)]
    pub later_boards: Vec<BoardSize>,
}

/// Changes to the fields of `NewTournament`. One that is left out stays as it is, unless it doesn't fit a new `game` or
/// `format`. Null clears `rules`, `start`, `clock`, `rounds`, `minutes`, `starts_at` and `show_up_s`. After the start,
/// only `name`, `manual_rounds`, `closed` and `chat` may differ.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[schema(examples(json!({"name": "Summer Cup"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct TournamentChange {
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    pub manual_rounds: Option<bool>,
    #[serde(default)]
    pub closed: Option<bool>,
    #[serde(default)]
    pub chat: Option<bool>,
    #[serde(default)]
    pub format: Option<Format>,
    #[serde(default)]
    pub game: Option<GameKind>,
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<std::collections::BTreeMap<String, OptionValue>>)]
    pub rules: Option<Option<Options>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<Start>)]
    pub start: Option<Option<Start>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<Clock>)]
    pub clock: Option<Option<Clock>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<u32>, minimum = 1, maximum = 30)]
    pub rounds: Option<Option<u32>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<u32>, minimum = 1, maximum = 720)]
    pub minutes: Option<Option<u32>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub starts_at: Option<Option<Timestamp>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<u32>, minimum = 1, maximum = 2592000)]
    pub show_up_s: Option<Option<u32>>,
    #[serde(default)]
    #[schema(minimum = 1, maximum = 2)]
    pub games_per_pairing: Option<u32>,
    #[serde(default)]
    #[schema(maximum = 604800)]
    pub break_s: Option<u32>,
    #[serde(default)]
    pub public: Option<bool>,
    #[serde(default)]
    pub rated: Option<bool>,
    #[serde(default)]
    pub fair_start: Option<bool>,
    #[serde(default)]
    pub seeding: Option<Seeding>,
    #[serde(default)]
    #[schema(max_items = 11)]
    pub later_boards: Option<Vec<BoardSize>>,
}

/// Tells a null from a field that is left out.
fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(value: D) -> Result<Option<T>, D::Error> {
    T::deserialize(value).map(Some)
}
