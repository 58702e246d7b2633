use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::{Clock, Player, Status};
use crate::rules::{Game, GameKind, Move, OptionValue, Options, Outcome, Position, Seat, SeatMove, Setup, Start, Step};

/// A match in full. It never holds a secret choice, or a move that was taken back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Match {
    /// Its room's id.
    pub id: Uuid,
    /// Which game.
    pub game: GameKind,
    /// Every option, defaults too.
    #[schema(value_type = std::collections::BTreeMap<String, OptionValue>)]
    pub rules: Options,
    /// Null for the usual start.
    #[schema(required)]
    pub start: Option<Start>,
    /// Null if untimed.
    #[schema(required)]
    pub clock: Option<Clock>,
    /// Whether it is listed for everyone.
    pub public: bool,
    /// Whether it was opened as a rated game. It moves no rating if a seat never moves, or one person controls both.
    pub rated: bool,
    /// Whether `start` is a proved draw that was drawn by lot. Left out if not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fair_start: bool,
    /// The tournament that it is a game of. Left out if there is none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<Uuid>,
    /// Whether the server paired two Kalah Game Protocol agents for it, or an agent and a bot. Left out if not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub free_play: bool,
    /// In a room that was opened with `reserved`: by seat, the id of the only player who may take it. Left out otherwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Option<Uuid>>>, min_items = 2, max_items = 2)]
    pub reserved: Option<[Option<Uuid>; 2]>,
    /// By seat; null for a free seat, and in an imported match.
    pub players: [Option<Player>; 2],
    /// In the order played.
    pub moves: Vec<SeatMove>,
    /// For each of `moves`, when it was played: milliseconds since both seats were taken. It never falls, and is 0 for
    /// a given or imported move.
    #[serde(default)]
    #[schema(required)]
    pub times_ms: Vec<u64>,
    /// For each of `moves`, how long its position had stood. Unlike a difference of `times_ms`, it counts from a
    /// takeback, and from the start of a race for both choices.
    #[serde(default)]
    #[schema(required)]
    pub spent_ms: Vec<u64>,
    /// The agents' moves of which there is more to say, in order. Left out if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<MoveRemark>,
    /// How many of `moves`, from the first, the room began with. Nobody played those. Left out if none.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub given_moves: u32,
    /// Where the room is in its life.
    pub status: Status,
    /// Null until the game is over.
    #[schema(required)]
    pub result: Option<Outcome>,
    /// Null for a match that was played here.
    #[schema(required)]
    pub imported: Option<Imported>,
    /// When the room was opened, or the record imported.
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
    /// Null until the game is over.
    #[schema(required, value_type = Option<String>, format = DateTime)]
    pub finished_at: Option<Timestamp>,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

impl Match {
    /// The game, options and start that its moves are played from.
    pub fn setup(&self) -> Setup {
        Setup { game: self.game, rules: self.rules.clone(), start: self.start.clone() }
    }
}

/// Why the server chose an agent's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerChoice {
    /// The agent named no move in time, so one was drawn at random.
    Late,
    /// It was the only legal move, so the agent was not asked.
    Forced,
    /// A cause that this version doesn't know.
    #[serde(other)]
    Other,
}

/// What is known of an agent's move, beside the move itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct MoveRemark {
    /// Which of `moves`, counted from 1.
    pub ply: u32,
    /// Left out if the agent chose the move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_server: Option<ServerChoice>,
    /// The agent's `info:comment`. It is given only once the match is over, and not after a takedown, a ban or a
    /// deletion.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

/// What an imported record said of itself. Nobody vouches for it, and it counts in nobody's totals.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Imported {
    /// The players' names, by seat.
    pub names: [Option<String>; 2],
    /// The date, as written.
    #[schema(required)]
    pub date: Option<String>,
    /// The encoding that was guessed for a file that was not Unicode, such as `GBK`. A wrong guess garbles the names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guessed_encoding: Option<String>,
}

/// A finished match, in a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct MatchSummary {
    /// The match's id.
    pub id: Uuid,
    /// Which game.
    pub game: GameKind,
    /// Every option, defaults too.
    #[schema(value_type = std::collections::BTreeMap<String, OptionValue>)]
    pub rules: Options,
    /// Null if untimed.
    #[schema(required)]
    pub clock: Option<Clock>,
    /// Whether it was opened as a rated game.
    pub rated: bool,
    /// The tournament that it is a game of. Left out if there is none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<Uuid>,
    /// Whether it is agents' free play. Left out if not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub free_play: bool,
    /// By seat; null in an imported match.
    pub players: [Option<Player>; 2],
    /// How it ended.
    pub result: Outcome,
    /// How many moves it has.
    pub ply: u32,
    /// Whether it started from a proved draw that was drawn by lot. Left out if not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fair_start: bool,
    /// Null for a match that was played here.
    #[schema(required)]
    pub imported: Option<Imported>,
    /// When it ended, or was imported.
    #[schema(value_type = String, format = DateTime)]
    pub finished_at: Timestamp,
}

/// One page of finished matches, newest first.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct MatchPage {
    /// The matches.
    pub matches: Vec<MatchSummary>,
    /// The `cursor` of the next page, or null after the last.
    #[schema(required)]
    pub next: Option<String>,
}

/// Which finished matches to list or export. A blank value is the same as none.
#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MatchFilter {
    /// Only this player's.
    pub player: Option<Uuid>,
    /// Only those against this player. Needs `player`.
    pub opponent: Option<Uuid>,
    /// Only this game.
    #[param(inline)]
    pub game: Option<GameKind>,
    /// `draw` or `aborted`, or with `player`, their `win` or `loss`.
    pub result: Option<String>,
    /// Only those that were opened as rated games, or only the others.
    pub rated: Option<bool>,
    /// Only this tournament's. Its id opens its games, so the unlisted ones are given too.
    pub tournament: Option<Uuid>,
    /// `false` leaves out the free play of Kalah Game Protocol agents, and `true` gives nothing else.
    pub free_play: Option<bool>,
    /// Finished on or after this UTC date (`2026-01-31`) or RFC 3339 time.
    pub since: Option<String>,
    /// Finished on or before this UTC date, or before this RFC 3339 time.
    pub until: Option<String>,
    /// The most matches to give: 1 to 200 for a page (default 50). An export has no limit unless one is set.
    #[param(minimum = 1)]
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

/// Which of a player's matches to count. A blank value is the same as none.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct TotalsFilter {
    /// Count only the games against this player.
    pub opponent: Option<Uuid>,
    /// Only this game. The others are given as zeros.
    #[param(inline)]
    pub game: Option<GameKind>,
    /// As in `GET /matches`.
    pub result: Option<String>,
    /// As in `GET /matches`.
    pub rated: Option<bool>,
    /// As in `GET /matches`.
    pub tournament: Option<Uuid>,
    /// As in `GET /matches`.
    pub free_play: Option<bool>,
    /// As in `GET /matches`.
    pub since: Option<String>,
    /// As in `GET /matches`.
    pub until: Option<String>,
}

/// Which public rooms to list.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct PublicRoomFilter {
    /// `false` leaves out the free play of Kalah Game Protocol agents, and `true` gives nothing else.
    pub free_play: Option<bool>,
    /// 50 if left out.
    #[param(minimum = 1, maximum = 200)]
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

/// Which of a player's opponents to list.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct PastOpponentFilter {
    /// Only those whose name holds this, in any letter case.
    pub name: Option<String>,
    /// How many opponents to look at, or how many matches if they are another player's. 1,000 if left out.
    #[param(minimum = 1, maximum = 1000)]
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

/// Some of a player's opponents. A page may be short or empty though more follow.
#[derive(Serialize, ToSchema)]
pub(crate) struct PastOpponentPage {
    /// By name within the page. Another player's opponent may be on several pages.
    pub opponents: Vec<Player>,
    /// The `cursor` of the next page, or null after the last.
    #[schema(required)]
    pub next: Option<String>,
}

/// What became of a file's matches.
#[derive(Serialize, ToSchema)]
pub(crate) struct ImportReport {
    /// How many were stored.
    pub added: usize,
    /// How many were in the caller's history already.
    pub known: usize,
    /// The id that each has here, in the file's order.
    pub matches: Vec<Uuid>,
}

/// A player's results in one game. Aborted and imported matches don't count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct GameTotals {
    /// Which game.
    pub game: GameKind,
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
}

/// A player's results, against everyone or head to head.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Totals {
    /// Whose results these are.
    pub player: Player,
    /// Null unless head to head.
    #[schema(required)]
    pub opponent: Option<Player>,
    /// One entry for every game.
    pub games: Vec<GameTotals>,
}

/// A game after some of its moves, by the rules alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Standing {
    /// How many moves have been played.
    pub ply: u32,
    /// What stands on the board.
    pub position: Position,
    /// The seats that the game waits for.
    pub to_move: Vec<Seat>,
    /// Each seat's moves, in ascending order.
    pub legal: [Vec<Move>; 2],
    /// The result that the board gives, if it gives one. A resignation doesn't show here.
    #[schema(required)]
    pub result: Option<Outcome>,
    /// What the last move did. The first choice of a race does nothing yet.
    pub steps: Vec<Step>,
    /// True while the seats play at once, as in Sungka's opening, even if only one of them has to choose.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub racing: bool,
}

impl Standing {
    pub(crate) fn of(game: &Game, ply: usize, steps: Vec<Step>) -> Standing {
        Standing {
            ply: ply as u32,
            position: game.position(),
            to_move: game.to_move().collect(),
            legal: Seat::each(|seat| game.legal(seat).collect()),
            result: game.outcome(),
            steps,
            racing: game.is_racing(),
        }
    }
}

/// Every position of a match: the start, then one after each move.
#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Replay {
    pub positions: Vec<Standing>,
}

/// A setup and moves to play from it, with no room.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(examples(json!({"game": "kalah", "rules": {"pits": 4, "seeds": 3}, "moves": [{"seat": 0, "move": "3"}]})))]
#[serde(deny_unknown_fields)]
pub(crate) struct Line {
    pub game: GameKind,
    #[serde(default)]
    #[schema(value_type = Option<std::collections::BTreeMap<String, OptionValue>>)]
    pub rules: Option<Options>,
    #[serde(default)]
    pub start: Option<Start>,
    #[serde(default)]
    pub moves: Vec<SeatMove>,
}

impl Line {
    pub(crate) fn setup(&self) -> Setup {
        Setup::of(self.game, self.rules.clone(), self.start.clone())
    }
}
