use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Clock, InboxRoom, Player, Problem, RoomSummary};
use crate::rules::{GameKind, OptionValue, Options, Outcome, Seat, Setup, Start};

/// A game to propose to one player.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(examples(
    json!({"to": "7c9e6679-7425-40de-944b-e07fc1f90ae7", "game": "kalah", "clock": {"initial_s": 300, "increment_s": 3}}),
))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewChallenge {
    /// The other player's id.
    pub to: Uuid,
    /// Which game.
    pub game: GameKind,
    /// Options by name, as `GET /games` lists them.
    #[schema(value_type = Option<std::collections::BTreeMap<String, OptionValue>>)]
    pub rules: Option<Options>,
    /// A position to start from.
    pub start: Option<Start>,
    /// The caller's seat. Left out, it is drawn by lot.
    pub seat: Option<Seat>,
    /// Whether anyone may find the game and its match in lists, once the challenge is accepted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub public: bool,
    /// Left out, the game is untimed.
    pub clock: Option<Clock>,
    /// A rated game is between accounts, on the default rules or with a fair start, and has no takebacks.
    #[serde(default)]
    pub rated: bool,
    /// For Kalah with six pits of four seeds: the game starts from a board that is a proved draw, drawn by lot.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fair_start: bool,
}

impl NewChallenge {
    /// An untimed, unrated game against the player with this id, with the seats drawn by lot.
    pub fn new(to: Uuid, setup: Setup) -> NewChallenge {
        let Setup { game, rules, start } = setup;
        NewChallenge {
            to,
            game,
            rules: Some(rules),
            start,
            seat: None,
            public: false,
            clock: None,
            rated: false,
            fair_start: false,
        }
    }
}

/// A game on the default rules, with whoever wants the same.
#[derive(Serialize, Deserialize, ToSchema)]
#[schema(examples(json!({"game": "kalah", "clock": {"initial_s": 300, "increment_s": 3}})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewSeek {
    pub game: GameKind,
    /// Left out, the game is untimed.
    pub clock: Option<Clock>,
    #[serde(default)]
    pub rated: bool,
    /// For Kalah: the game starts from a board that is a proved draw, drawn by lot.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fair_start: bool,
}

/// The game that a challenge asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Wish {
    /// The game, its options and its start.
    #[serde(flatten)]
    pub setup: Setup,
    /// Null if untimed.
    #[schema(required)]
    pub clock: Option<Clock>,
    /// Whether the game is to be rated.
    pub rated: bool,
    /// Whether a proved draw is drawn by lot as the start, once the room opens. Left out if not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fair_start: bool,
    /// Whether anyone may find the game and its match in lists. Left out if not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub public: bool,
    /// The challenger's seat, or null if it is drawn by lot. In a fixture, it is the opponent's.
    #[schema(required)]
    pub seat: Option<Seat>,
}

/// Where a challenge is in its life. The set may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChallengeStatus {
    /// It waits for an answer.
    Open,
    /// Its game has begun, or its seat in a fixture is taken.
    Accepted,
    /// The player who was challenged has refused it.
    Declined,
    /// Its maker has withdrawn or replaced it.
    Cancelled,
    /// Nobody answered in time.
    Expired,
    /// A status that a newer server knows and this program doesn't.
    #[serde(other)]
    Other,
}

/// A seat that is kept for one player, in a room that was opened for them.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct ReservedSeat {
    /// The room's id.
    pub room: Uuid,
    /// Which seat.
    pub seat: Seat,
    /// Whom the other seat is reserved for, or null if anyone may take it.
    #[schema(required)]
    pub opponent: Option<Player>,
}

/// A proposed game. A seek is a challenge to nobody in particular.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Challenge {
    /// The challenge's own id, which is not its room's.
    pub id: Uuid,
    /// Who proposes the game.
    pub from: Player,
    /// Null for a seek.
    #[schema(required)]
    pub to: Option<Player>,
    /// The game that is proposed.
    #[serde(flatten)]
    pub wish: Wish,
    /// Where the challenge is in its life.
    pub status: ChallengeStatus,
    /// For a seek that nobody has come for: the level of the built-in bot that its maker may accept instead.
    #[schema(required)]
    pub bot: Option<u8>,
    /// If `from` has opened a room with a seat that is reserved for `to`. Accepting takes that seat. Left out otherwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixture: Option<ReservedSeat>,
    /// Once accepted: the room, where both players have their seats. A fixture may still wait for the opponent.
    #[schema(required)]
    pub room: Option<Uuid>,
    /// When it was made.
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct ChallengeList {
    #[serde(deserialize_with = "super::lenient::known_ones")]
    pub challenges: Vec<Challenge>,
}

/// A public room with a free seat.
#[derive(Clone, Serialize, ToSchema)]
pub(crate) struct OpenGame {
    pub room: RoomSummary,
    /// That of the player who waits, if they have one in this game.
    #[schema(required)]
    pub rating: Option<i64>,
}

/// The seeks for one kind of game.
#[derive(Clone, PartialEq, Serialize, ToSchema)]
pub(crate) struct Pool {
    pub game: GameKind,
    #[schema(required)]
    pub clock: Option<Clock>,
    pub rated: bool,
    /// Left out unless these seeks ask for a fair start.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fair_start: bool,
    pub waiting: u32,
}

/// Who is looking for a game.
#[derive(Clone, Default, Serialize, ToSchema)]
pub(crate) struct LobbyView {
    /// The newest 100.
    pub games: Vec<OpenGame>,
    /// The fullest 50.
    pub pools: Vec<Pool>,
}

/// How the lobby differs from what was last sent.
#[derive(Serialize, ToSchema)]
pub(crate) struct LobbyChanges {
    /// Those that are new or changed. The lobby lists games by their rooms' ids, highest first.
    pub games: Vec<OpenGame>,
    /// The rooms that are no longer listed.
    pub closed: Vec<Uuid>,
    /// Those that are new or changed. `waiting` is 0 in one that is no longer listed.
    pub pools: Vec<Pool>,
}

/// A frame from a client of the event stream.
#[derive(Deserialize, ToSchema)]
#[schema(examples(
    json!({"type": "listen", "token": "TOKEN"}),
    json!({"type": "watch_lobby", "changes": true}),
    json!({"type": "skip_moves", "room": null}),
    json!({"type": "ping"}),
))]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum StreamCommand {
    /// Tell me of my open challenges and my games, and then of each change.
    Listen {
        /// A scoped one may have any scope, but only `play` keeps a seek open.
        token: String,
        /// The last `cursor` heard before a drop. What has closed or ended since is told too.
        cursor: Option<String>,
        /// Tell of my rooms by `inbox_room` and `inbox_room_gone`, in place of `game_started`, `your_turn` and
        /// `game_ended`.
        #[serde(default)]
        inbox: bool,
    },
    /// Send the lobby now, and whenever it changes. It needs no token on an open site.
    WatchLobby {
        /// A member's, for a closed site. One from `listen`, or from the upgrade, does as well.
        token: Option<String>,
        /// After the first `lobby`, send `lobby_changes`. A watcher who falls behind gets a whole `lobby` again.
        #[serde(default)]
        changes: bool,
    },
    /// Ask for a `pong`.
    Ping,
    /// After `listen` with `inbox`: leave out the moves and offers of one game, which I follow in its room.
    SkipMoves {
        /// Null to skip none. The room that was skipped before is told as it now stands.
        room: Option<Uuid>,
    },
}

/// A frame from the event stream. After a resume, one that was heard before may come again.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Notice {
    /// A challenge or seek from or to this player is new, or has changed.
    Challenge {
        challenge: Box<Challenge>,
    },
    /// This player has a seat in a game that is being played.
    GameStarted {
        room: Uuid,
        seat: Seat,
        summary: Box<RoomSummary>,
    },
    /// The game waits for this player.
    YourTurn {
        room: Uuid,
        turn: u32,
    },
    GameEnded {
        room: Uuid,
        result: Outcome,
    },
    /// Everything so far has been told. Keep the cursor, to resume from.
    Synced {
        cursor: String,
    },
    Lobby(LobbyView),
    /// A command was refused.
    Error(Problem),
    Pong,
    /// The server is stopping. Connect again, and resume.
    Restarting,
    /// This stream's own player has been renamed.
    Player {
        player: Player,
    },
    /// With `inbox`: a room is new or has changed. Those before the first `synced` are the whole list.
    InboxRoom {
        room: Box<InboxRoom>,
    },
    /// With `inbox`: a room is finished, and nothing waits there.
    InboxRoomGone {
        room: Uuid,
    },
    LobbyChanges(LobbyChanges),
}
