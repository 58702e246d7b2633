//! Pairs the next round, with a file for each format: Swiss, round robin and knockout.

mod history;
mod knockout;
mod matching;
mod round_robin;
mod seeding;
mod swiss;

use super::{Pairing, TournamentState};
use crate::wire::Format;

/// How many rounds the tournament will have, if nobody else enters or withdraws. Call [`next_round`] only
/// while fewer than this have begun.
pub(super) fn planned_rounds(tournament: &TournamentState) -> usize {
    match tournament.settings.format {
        Format::RoundRobin => round_robin::planned_rounds(tournament),
        Format::Swiss => swiss::planned_rounds(tournament),
        Format::Knockout => knockout::planned_rounds(tournament),
    }
}

/// The next round, by board, with no games yet. The round before must be over.
pub(super) fn next_round(tournament: &TournamentState) -> Vec<Pairing> {
    match tournament.settings.format {
        Format::RoundRobin => round_robin::next_round(tournament),
        Format::Swiss => swiss::next_round(tournament),
        Format::Knockout => knockout::next_round(tournament),
    }
}
