//! What a review says. Each `proved` is false where the claim beside it rests on an estimate.

use crate::{
    engine::Valuation,
    rules::{Move, Seat},
};

/// What the engine makes of a finished match.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Review {
    /// For seat 0: the start's value, then one after each move.
    pub values: Vec<Valuation>,
    /// In the order played.
    pub moves: Vec<ReviewedMove>,
    /// The index in `moves` of the move that lost the game. None if nobody lost, or no one move did it.
    pub losing_move: Option<usize>,
    pub losing_move_proved: bool,
    /// Indexes in `moves`, the costliest first.
    pub costliest: Vec<usize>,
    pub defeat: Option<Defeat>,
}

/// A move that was played, beside the best that there was. Both values are for the seat that moved.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReviewedMove {
    pub seat: Seat,
    pub mv: Move,
    pub value: Valuation,
    /// The move itself, if none was better.
    pub best_move: Move,
    pub best_value: Valuation,
    pub judgement: Judgement,
    pub proved: bool,
    pub seeds: Option<SeedsLost>,
    /// What the opponent chose at the same time.
    pub against: Option<Move>,
    pub better: Option<BetterMove>,
}

/// How much a move gave away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Judgement {
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

/// What a mancala move gave away of the final margin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SeedsLost {
    pub lost: u32,
    pub judgement: Judgement,
    pub proved: bool,
}

/// A move that is better than the one played, and the way in which it is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BetterMove {
    pub mv: Move,
    pub value: Valuation,
    pub gain: Gain,
    pub proved: bool,
    /// The other moves that gain as much.
    pub as_good: Vec<EqualMove>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EqualMove {
    pub mv: Move,
    pub proved: bool,
}

/// The way in which one move is better than another. The later ones matter more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gain {
    QuickerCapture,
    LongerDefence,
    Seeds,
    Chances,
    /// It does better against the opponent's simultaneous choice, which was secret.
    Reply,
    Outcome,
}

/// Why the loser lost, and what they can try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Defeat {
    pub seat: Seat,
    pub cause: DefeatCause,
    pub proved: bool,
    pub advice: Advice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DefeatCause {
    Move,
    /// The loser began in a lost position, and was never given a chance.
    Seat,
    Race,
    /// The match ended in a position that was not lost.
    OffBoard,
    Unclear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Advice {
    pub kind: AdviceKind,
    /// The position that it is about.
    pub ply: usize,
    pub mv: Option<Move>,
    pub proved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AdviceKind {
    BetterMove,
    PlayOn,
    NothingBetter,
}
