use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Player, State, Status};
use crate::rules::{GameKind, OptionSpec, OptionValue, Options, Seat, SeatMove, Setup, Start};

/// A time control: `initial_s` with an optional `increment_s`, or `days_per_move`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(untagged, try_from = "ClockFields")]
#[non_exhaustive]
pub enum Clock {
    /// Each seat has a bank of time, which grows with each of its moves.
    #[non_exhaustive]
    #[schema(title = "LiveClock")]
    Live {
        /// The time to begin with.
        #[schema(minimum = 1, maximum = 86400)]
        initial_s: u32,
        /// The time gained with each move.
        #[serde(default)]
        #[schema(maximum = 3600)]
        increment_s: u32,
    },
    /// Each move has the same number of days.
    #[non_exhaustive]
    #[schema(title = "CorrespondenceClock")]
    Correspondence {
        /// The time for each move.
        #[schema(minimum = 1, maximum = 30)]
        days_per_move: u32,
    },
}

impl Clock {
    /// A bank of time for each seat, and what each move adds to it.
    pub const fn live(initial_s: u32, increment_s: u32) -> Clock {
        Clock::Live { initial_s, increment_s }
    }

    /// The same time for every move.
    pub const fn correspondence(days_per_move: u32) -> Clock {
        Clock::Correspondence { days_per_move }
    }
}

/// Read first as plain fields, so that a refusal can name the one at fault.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with initial_s and increment_s, or days_per_move")]
struct ClockFields {
    initial_s: Option<i64>,
    increment_s: Option<i64>,
    days_per_move: Option<i64>,
}

impl TryFrom<ClockFields> for Clock {
    type Error = String;

    fn try_from(fields: ClockFields) -> Result<Clock, String> {
        let within = |name: &str, value: i64, min: i64, max: i64| match (min..=max).contains(&value) {
            true => Ok(value as u32),
            false => Err(format!("{name} must be from {min} to {max}, not {value}")),
        };
        match fields {
            ClockFields { initial_s: Some(initial), increment_s, days_per_move: None } => Ok(Clock::Live {
                initial_s: within("initial_s", initial, 1, 86_400)?,
                increment_s: within("increment_s", increment_s.unwrap_or(0), 0, 3600)?,
            }),
            ClockFields { initial_s: None, increment_s: None, days_per_move: Some(days) } => {
                Ok(Clock::Correspondence { days_per_move: within("days_per_move", days, 1, 30)? })
            }
            _ => Err("a clock has either initial_s, with or without increment_s, or days_per_move".to_owned()),
        }
    }
}

/// A room to open. The caller takes one seat, unless it is opened for others.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(examples(
    json!({"game": "kalah", "seat": 0, "bot": 1, "clock": {"initial_s": 300, "increment_s": 3}}),
    json!({"game": "sungka", "reserved": [
        "7c9e6679-7425-40de-944b-e07fc1f90ae7", "0b4f2a6e-91d3-4c58-a7e2-5d3c8f1b6a90"
    ]}),
))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewRoom {
    /// Which game.
    pub game: GameKind,
    /// Options by name, as `GET /games` lists them.
    #[serde(default)]
    #[schema(value_type = Option<std::collections::BTreeMap<String, OptionValue>>)]
    pub rules: Option<Options>,
    /// A position to start from.
    #[serde(default)]
    pub start: Option<Start>,
    /// Moves that stand from the start, after any `start`. They must leave the game unfinished, and it can't be rated.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 3000)]
    pub moves: Vec<SeatMove>,
    /// The caller's seat. Left out, it is drawn by lot.
    #[serde(default)]
    pub seat: Option<Seat>,
    /// Left out, the game is untimed.
    #[serde(default)]
    pub clock: Option<Clock>,
    /// The level of a built-in bot, which takes the other seat at once.
    #[serde(default)]
    #[schema(minimum = 1, maximum = 8)]
    pub bot: Option<u8>,
    /// Whether anyone may find the room and its match in lists.
    #[serde(default)]
    pub public: bool,
    /// A rated game is between accounts, on the default rules or with a fair start, and has no takebacks.
    #[serde(default)]
    pub rated: bool,
    /// For Kalah with six pits of four seeds: the game starts from a board that is a proved draw, drawn by lot.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fair_start: bool,
    /// Opens a fixture, in which the caller takes no seat. By seat: the id of the only player who may take it, or null
    /// for anyone. `GET /players?name=` finds an account's id. Leave out `seat`; a `bot` takes the seat that is null.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Option<Uuid>>>, min_items = 2, max_items = 2)]
    pub(crate) reserved: Option<[Option<Uuid>; 2]>,
}

impl NewRoom {
    /// An unlisted, untimed room, with the seat drawn by lot.
    pub fn new(setup: Setup) -> NewRoom {
        let Setup { game, rules, start } = setup;
        NewRoom {
            game,
            rules: Some(rules),
            start,
            moves: Vec::new(),
            seat: None,
            clock: None,
            bot: None,
            public: false,
            rated: false,
            fair_start: false,
            reserved: None,
        }
    }

    pub(crate) fn setup(&self) -> Setup {
        Setup::of(self.game, self.rules.clone(), self.start.clone())
    }
}

/// A room that was just opened.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct OpenedRoom {
    /// The invitation: whoever has it can watch, or take the free seat. The page is `/r/{id}`.
    pub id: Uuid,
    /// The caller's seat.
    pub seat: Seat,
}

/// A room that was just opened.
// The public `OpenedRoom` always has a seat.
#[derive(Serialize, Deserialize, ToSchema)]
#[schema(as = OpenedRoom)]
pub(crate) struct NewRoomAnswer {
    /// The invitation: whoever has it can watch, or take a free seat. The page is `/r/{id}`.
    pub id: Uuid,
    /// The caller's seat, or null with `reserved`.
    #[schema(required)]
    pub seat: Option<Seat>,
}

/// The caller's seat in a room.
#[derive(Serialize, ToSchema)]
pub(crate) struct TakenSeat {
    pub seat: Seat,
    /// The game, its options and any start, as in a socket's `joined`.
    pub setup: Setup,
    pub state: State,
}

/// An unfinished game, in a list.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct RoomSummary {
    /// The room's id.
    pub id: Uuid,
    /// Which game.
    pub game: GameKind,
    /// Every option, defaults too.
    #[schema(value_type = std::collections::BTreeMap<String, OptionValue>)]
    pub rules: Options,
    /// Null if untimed.
    #[schema(required)]
    pub clock: Option<Clock>,
    /// Whether it is listed for everyone.
    pub public: bool,
    /// Whether it was opened as a rated game. It moves no rating if a seat never moves, or one person controls both.
    pub rated: bool,
    /// Whether it starts from a proved draw that was drawn by lot. Left out if not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fair_start: bool,
    /// Whether it was opened for its players by someone else, as `GET /fixtures/{id}` shows. Left out if not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fixture: bool,
    /// By seat; null for one that is not taken.
    pub players: [Option<Player>; 2],
    /// Waiting or playing.
    pub status: Status,
    /// The seats that the game waits for.
    pub to_move: Vec<Seat>,
    /// When the room was opened.
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

/// One page of unfinished games, newest first.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct RoomPage {
    /// The rooms.
    #[serde(deserialize_with = "super::lenient::known_ones")]
    pub rooms: Vec<RoomSummary>,
    /// The `cursor` of the next page, or null after the last.
    #[schema(required)]
    pub next: Option<String>,
}

/// A game that the server offers, with its options.
#[derive(Serialize, ToSchema)]
pub(crate) struct GameOffer {
    pub game: GameKind,
    /// The options that every match's `rules` spell out.
    pub options: Vec<OptionSpec>,
    /// Further options. A match's `rules` leave out each that has its default.
    pub opt_in_options: Vec<OptionSpec>,
    /// Whether `/puzzles` has any for this game.
    pub puzzles: bool,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct GameList {
    pub games: Vec<GameOffer>,
}
