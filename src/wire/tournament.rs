use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::{Clock, Player};
use crate::rules::{GameKind, OptionValue, Options, Outcome, Seat, Setup, Start};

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

/// Where a tournament is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TournamentStatus {
    Open,
    Running,
    Finished,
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

/// A tournament's part in a series.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct SeriesPart {
    /// For `GET /series/{id}`.
    pub id: Uuid,
    /// The board that this tournament is played on.
    pub size: BoardSize,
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

/// A tournament, in a list.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct TournamentSummary {
    /// Whoever has it can follow the tournament and watch its games. The page is `/t/{id}`.
    pub id: Uuid,
    pub name: String,
    pub organiser: Player,
    pub format: Format,
    pub game: GameKind,
    #[schema(required)]
    pub clock: Option<Clock>,
    pub status: TournamentStatus,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
    /// The start that was set, if any. The organiser may start it sooner.
    #[schema(required, value_type = Option<String>, format = DateTime)]
    pub starts_at: Option<Timestamp>,
    /// Left out unless it is one board of a series.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<SeriesPart>,
}

/// One page of tournaments, newest first.
#[derive(Serialize, ToSchema)]
pub(crate) struct TournamentPage {
    pub tournaments: Vec<TournamentSummary>,
    /// The `cursor` of the next page, or null after the last.
    #[schema(required)]
    pub next: Option<String>,
}

/// A tournament in full.
#[derive(Serialize, ToSchema)]
pub(crate) struct Tournament {
    #[serde(flatten)]
    pub summary: TournamentSummary,
    /// Rises with every change. Send it as `after` to wait for the next.
    pub version: u32,
    /// Every option, defaults too.
    #[schema(value_type = std::collections::BTreeMap<String, OptionValue>)]
    pub rules: Options,
    #[schema(required)]
    pub start: Option<Start>,
    pub games_per_pairing: u32,
    pub manual_rounds: bool,
    pub break_s: u32,
    pub show_up_s: u32,
    pub public: bool,
    pub closed: bool,
    pub chat: bool,
    /// The classes that have been entered.
    pub classes: Vec<EnteredClass>,
    /// Their teachers, who may do all that the organiser may.
    pub co_organisers: Vec<Uuid>,
    /// The latest round that has begun, from 1; 0 before the start. In an arena, each wave of pairings is a round.
    pub round: u32,
    /// How many rounds there will be with the entrants that there are.
    pub rounds: u32,
    /// A Swiss's rounds, if the organiser chose how many.
    #[schema(required)]
    pub rounds_asked: Option<u32>,
    /// An arena's length.
    #[schema(required)]
    pub minutes: Option<u32>,
    pub rated: bool,
    /// Whether each pairing starts from a proved draw. Its matches have the board, and `start` here is null.
    pub fair_start: bool,
    pub seeding: Seeding,
    /// In a series, the boards that follow this one.
    pub later_boards: Vec<BoardSize>,
    /// While it is open with a set start: how long from now. It stays 0 while there are fewer than two entrants.
    #[schema(required)]
    pub starts_in_ms: Option<u64>,
    /// While an arena runs: how long from now games go on beginning.
    #[schema(required)]
    pub ends_in_ms: Option<u64>,
    /// Whether no game will begin any more. It finishes when those in play have.
    pub ending: bool,
    /// Whether the latest round is over, and the next has yet to begin.
    pub between_rounds: bool,
    /// Whether it is still early enough to enter: it is neither finished nor ending, and no knockout's bracket has been
    /// drawn. `closed` says who may make an entry.
    pub takes_entries: bool,
    /// During a break: how long from now until the next round.
    #[schema(required)]
    pub next_round_in_ms: Option<u64>,
    /// What separates entrants on equal points, in order.
    pub tie_breaks: Vec<TieBreak>,
    /// Every entrant, best first.
    pub standings: Vec<Placing>,
    /// Who met whom, byes and walkovers too, by round and board.
    pub pairings: Vec<TournamentPairing>,
    /// Every game that has a room, by round and board.
    pub games: Vec<TournamentGame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TieBreak {
    /// The points scored against the others on the same points.
    HeadToHead,
    /// The sum of the points of the opponents with whom a game was decided. A bye that scored counts one's own points.
    Buchholz,
    /// The sum of each opponent's points times the points scored against them.
    SonnebornBerger,
    /// The games won.
    Wins,
}

/// An entrant's line in the standings.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Placing {
    /// From 1. Entrants that nothing separates share a rank.
    pub rank: u32,
    pub player: Player,
    /// The name to show. Entrants of one name are numbered in order of entry: `Li (1)`, `Li (2)`.
    pub label: String,
    pub kind: EntrantKind,
    /// The order of entry, from 1, which tells two entrants of one name apart.
    pub number: u32,
    pub points: f64,
    /// The values of the tournament's `tie_breaks`.
    pub tie_breaks: Vec<f64>,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub withdrawn: bool,
    /// Whether the entrant has withdrawn and can come back: not once the tournament has finished, nor into a
    /// knockout that was drawn without them.
    pub may_return: bool,
    /// Whether a pupil has used their card.
    pub signed_in: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EntrantKind {
    /// Someone who entered themselves.
    Person,
    /// Someone from the organiser's list, who signs in with a card.
    Pupil,
    /// A built-in bot, or a bot account.
    Bot,
    /// A program that speaks the Kalah Game Protocol.
    Agent,
}

/// Two entrants' meeting in one round, or a bye. Every pair is by seat in its first game.
#[derive(Clone, Serialize, ToSchema)]
pub(crate) struct TournamentPairing {
    pub round: u32,
    /// From 1. In a knockout, the winners of boards 1 and 2 meet on board 1, and so on.
    pub board: u32,
    /// The second is null in a bye.
    pub player_ids: [Option<Uuid>; 2],
    /// What each has scored in it so far. A Swiss's bye scores once a game of its round is decided.
    pub points: [f64; 2],
    pub finished: bool,
    /// In a knockout, the player who goes through. Null for a tie that ended undecided.
    #[schema(required)]
    pub winner_id: Option<Uuid>,
}

#[derive(Clone, Serialize, ToSchema)]
pub(crate) struct TournamentGame {
    /// Its room's id.
    pub id: Uuid,
    pub round: u32,
    pub board: u32,
    /// By seat.
    pub players: [Player; 2],
    /// The result that counts, or null while it is played. The reason `adjudication` marks a ruling.
    #[schema(required)]
    pub result: Option<Outcome>,
    /// Whether it decides a level knockout tie, so that a draw sends seat 1 through.
    pub decider: bool,
}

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

/// A class that takes part in a tournament.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub(crate) struct EnteredClass {
    pub id: Uuid,
    pub name: String,
    /// Others can enter themselves only if the tournament is public, and all its classes have this.
    pub open_play: bool,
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
