//! The engine's review of a finished match. Each `proved` is false where the claim beside it rests on an estimate.

use serde::Serialize;
use utoipa::ToSchema;

use super::{TableBuild, Valuation};
use crate::rules::{Move, Seat};

/// What the engine makes of a finished match.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Review {
    /// For seat 0: the start's value, then one after each move.
    pub values: Vec<Valuation>,
    /// In the order played.
    pub moves: Vec<ReviewedMove>,
    /// The index in `moves` of the move that lost the game. Null if nobody lost, or no one move did it.
    #[schema(required)]
    pub losing_move: Option<usize>,
    /// Whether it is proved that `losing_move` lost a game that was not yet lost, and that no chance came later.
    pub losing_move_proved: bool,
    /// Indexes in `moves`: up to three of each seat that have a `better` move. The one that the advice is about
    /// comes first, and then the costliest. The order is as proved as those moves' own judgements.
    pub costliest: Vec<usize>,
    /// Null if nobody lost.
    #[schema(required)]
    pub defeat: Option<Defeat>,
    /// Left out unless some of these values are estimates that tables may soon make exact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tables_coming: Option<TableBuild>,
    /// Whether a fuller review is on its way, so that it is worth asking again in a few seconds.
    pub improving: bool,
}

/// A move that was played, beside the best that there was. Both values are for the seat that moved. In a simultaneous
/// choice they are against the opponent's best mix.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct ReviewedMove {
    pub seat: Seat,
    #[serde(rename = "move")]
    pub mv: Move,
    pub value: Valuation,
    /// The move itself, if none was better. `better` says in what way another is.
    pub best_move: Move,
    pub best_value: Valuation,
    /// By the expected points that it gave away: under 0.1, 0.2, 0.4, or more.
    pub judgement: Judgement,
    /// Whether those points are proved.
    pub proved: bool,
    /// Null unless this is a mancala move that was chosen alone.
    #[schema(required)]
    pub seeds: Option<SeedsLost>,
    /// What the opponent chose at the same time. Null for any other move.
    #[schema(required)]
    pub against: Option<Move>,
    /// Null if the engine found no better move.
    #[schema(required)]
    pub better: Option<BetterMove>,
}

/// How much a move gave away.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Judgement {
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

/// What a move gave away of the final margin.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct SeedsLost {
    /// The margin of `best_move`, less this move's.
    pub lost: u32,
    /// By that share of all the seeds, or of 24 if there are fewer: under a twelfth, a sixth, a quarter, or more.
    pub judgement: Judgement,
    pub proved: bool,
}

/// A move that is better than the one played.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct BetterMove {
    #[serde(rename = "move")]
    pub mv: Move,
    /// For the seat that makes it. For a `reply`, this is against the opponent's actual choice.
    pub value: Valuation,
    pub gain: Gain,
    pub proved: bool,
    /// The other moves that gain as much.
    pub as_good: Vec<EqualMove>,
}

/// A move that is as good as the better one.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct EqualMove {
    #[serde(rename = "move")]
    pub mv: Move,
    pub proved: bool,
}

/// The way in which a move is better. `outcome`: it wins or draws, where the other does worse. `chances`: it has
/// more expected points. `reply`: it holds against the opponent's simultaneous choice, to which the other lost.
/// `seeds`: it leaves a better margin. `longer_defence` and `quicker_capture`: its `to_capture` is better.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Gain {
    Outcome,
    Chances,
    Reply,
    Seeds,
    LongerDefence,
    QuickerCapture,
}

/// Why the loser lost, and what they can try.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Defeat {
    /// The loser.
    pub seat: Seat,
    pub cause: DefeatCause,
    pub proved: bool,
    pub advice: Advice,
}

/// `move`: `losing_move` did it. `seat`: the loser began in a lost position, and was given no chance. `race`: they
/// were lost when Sungka's race ended, and were given no chance. `off_board`: the match ended, as by resignation or on
/// time, in a position that was not lost. `unclear`: the engine found no cause.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DefeatCause {
    Move,
    Seat,
    Race,
    OffBoard,
    Unclear,
}

/// What the loser can try on the board.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Advice {
    pub kind: AdviceKind,
    /// The position that it is about: the one after so many moves.
    pub ply: usize,
    /// The loser's move there. Null for `nothing_better`, and for `play_on` when the winner is to move.
    #[serde(rename = "move")]
    #[schema(required)]
    pub mv: Option<Move>,
    pub proved: bool,
}

/// `better_move`: see the `better` of `moves[ply]`. `play_on`: the last position is not lost. `nothing_better`: the
/// loser had no better move at any time.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AdviceKind {
    BetterMove,
    PlayOn,
    NothingBetter,
}
