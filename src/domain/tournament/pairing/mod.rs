//! Pairs the next round, with a file for each format: Swiss, round robin, knockout and arena.

mod arena;
mod history;
mod knockout;
mod look_ahead;
mod matching;
mod round_robin;
mod seat_plan;
mod seeding;
mod swiss;

pub(super) use arena::wave as arena_wave;

use super::{Pairing, TournamentState};
use crate::wire::Format;

/// How many rounds the tournament will have, if nobody else enters or withdraws. Call [`next_round`] only
/// while fewer than this have begun.
pub(super) fn planned_rounds(tournament: &TournamentState) -> usize {
    match tournament.settings.format {
        Format::RoundRobin => round_robin::planned_rounds(tournament),
        Format::Swiss => swiss::planned_rounds(tournament),
        Format::Knockout => knockout::planned_rounds(tournament),
        Format::Arena => tournament.rounds.len(),
    }
}

/// The next round, by board, with no games yet. The round before must be over. None for an arena, whose rounds are
/// waves that don't wait for each other.
pub(super) fn next_round(tournament: &TournamentState) -> Option<Vec<Pairing>> {
    match tournament.settings.format {
        Format::RoundRobin => Some(round_robin::next_round(tournament)),
        Format::Swiss => Some(swiss::next_round(tournament)),
        Format::Knockout => Some(knockout::next_round(tournament)),
        Format::Arena => None,
    }
}
