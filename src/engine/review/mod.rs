//! A finished match, move by move: `study` values the moves, `judge` compares them, and `defeat` explains the result.

mod defeat;
mod findings;
mod judge;
mod reviewer;
mod study;
#[cfg(test)]
mod tests;

pub(crate) use findings::{
    Advice, AdviceKind, BetterMove, Defeat, DefeatCause, EqualMove, Gain, Judgement, Review, ReviewedMove, SeedsLost,
};
pub(crate) use reviewer::{FinishedMatch, KNOWLEDGE, ReviewBasis};
