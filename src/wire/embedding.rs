use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Problem;
use crate::rules::{GameKind, Outcome, Position, Seat, SeatMove, Step};

/// A match as another site may show it. It holds no id, no chat and no pupil's name.
#[derive(Serialize, ToSchema)]
pub(crate) struct EmbeddedMatch {
    /// Which game.
    pub game: GameKind,
    /// By seat. Null for a pupil, and in an imported match.
    pub names: [Option<String>; 2],
    /// In the order played. A secret choice is not among them.
    pub moves: Vec<SeatMove>,
    /// Null until the game is over.
    #[schema(required)]
    pub result: Option<Outcome>,
}

/// The part of a room's `state` that another site may show. Every pair is by seat.
#[derive(Serialize, ToSchema)]
pub(crate) struct EmbeddedBoard {
    /// Which game.
    pub game: GameKind,
    /// Null for a pupil, and in an imported match.
    pub names: [Option<String>; 2],
    /// Rises with every change of position.
    pub turn: u32,
    /// How many moves have been played. A takeback lowers it.
    pub ply: u32,
    /// What stands on the board.
    pub position: Position,
    /// The seats that the game waits for.
    pub to_move: Vec<Seat>,
    /// The moves that led to this position.
    pub last: Vec<SeatMove>,
    /// What `last` did.
    pub steps: Vec<Step>,
    /// Null until the game is over.
    #[schema(required)]
    pub result: Option<Outcome>,
    /// Each seat's time as of sending, or null without a clock.
    #[schema(required)]
    pub clocks_ms: Option<[u64; 2]>,
    /// For each seat whose clock runs, how long from now until it starts to lose time. Null without a clock.
    #[schema(required)]
    pub allowance_ms: Option<[Option<u64>; 2]>,
}

/// A frame from an embedded board. It need send none.
#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"type": "ping"})))]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum EmbedCommand {
    /// Ask for a `pong`.
    Ping,
}

/// A frame to an embedded board.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum EmbedFrame {
    /// The game has not started. A `board` follows when it does.
    Waiting,
    /// The board at first, and after each change. The socket closes after one that has a `result`.
    Board(Box<EmbeddedBoard>),
    /// A player has a new name.
    Names {
        /// These replace the last board's.
        names: [Option<String>; 2],
    },
    /// The answer to `ping`.
    Pong,
    /// Why the socket closes. Connect again only after `unavailable` or `rate_limited`.
    Error(Problem),
}

impl EmbedFrame {
    pub(crate) fn encode(&self) -> String {
        serde_json::to_string(self).expect("a frame is plain data")
    }
}

/// Which position of a match to draw, and how.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct MatchPictureQuery {
    /// After so many moves. The latest position if left out.
    pub ply: Option<usize>,
    /// The seat whose side is at the bottom. 0 if left out.
    #[param(value_type = Option<u8>, maximum = 1)]
    pub side: Option<Seat>,
    /// In pixels. If left out, 1,200, or in proportion to `height`.
    #[param(minimum = 64, maximum = 1600)]
    pub width: Option<u32>,
    /// In pixels. If left out, 630, or in proportion to `width`.
    #[param(minimum = 64, maximum = 1600)]
    pub height: Option<u32>,
}

/// Which position to draw, and how.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct PositionPictureQuery {
    /// Which game.
    #[param(inline)]
    pub game: GameKind,
    /// A `Position` as JSON, or as a record's `Start` tag has it: `4 4 4 4 4 4 (0) / 4 4 4 4 4 4 (0)`, or
    /// `0.1.................. 5/5`. It can't go with `rules`, `start`, `moves` or `ply`.
    pub position: Option<String>,
    /// With `position`: the seat to mark as the one to move.
    #[param(value_type = Option<u8>, maximum = 1)]
    pub to_move: Option<Seat>,
    /// A setup's `rules` as JSON, such as `{"pits":4}`.
    pub rules: Option<String>,
    /// A setup's `start` as JSON.
    pub start: Option<String>,
    /// Moves to play from the setup, each after its seat and a dot: `0.3_0.6_1.2`.
    pub moves: Option<String>,
    /// How many of `moves` to play. All if left out.
    pub ply: Option<usize>,
    /// The seat whose side is at the bottom. 0 if left out.
    #[param(value_type = Option<u8>, maximum = 1)]
    pub side: Option<Seat>,
    /// In pixels. If left out, 1,200, or in proportion to `height`.
    #[param(minimum = 64, maximum = 1600)]
    pub width: Option<u32>,
    /// In pixels. If left out, 630, or in proportion to `width`.
    #[param(minimum = 64, maximum = 1600)]
    pub height: Option<u32>,
}
