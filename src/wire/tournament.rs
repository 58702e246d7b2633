//! A tournament as the server shows it: its standings, pairings and games.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{BoardSize, Clock, Format, Player, Seeding};
use crate::rules::{GameKind, OptionValue, Options, Outcome, Start};

/// Where a tournament is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TournamentStatus {
    Open,
    Running,
    Finished,
}

/// A tournament's part in a series.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct SeriesPart {
    /// For `GET /series/{id}`.
    pub id: Uuid,
    /// The board that this tournament is played on.
    pub size: BoardSize,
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

/// A class that takes part in a tournament.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub(crate) struct EnteredClass {
    pub id: Uuid,
    pub name: String,
    /// Others can enter themselves only if the tournament is public, and all its classes have this.
    pub open_play: bool,
}
