//! How far each entrant of a knockout got, which is what ranks them.

use super::{Pairing, TournamentState};
use crate::rules::{Reason, Seat};

/// Greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Progress {
    /// From 0. The winner is in the round after the final.
    round: usize,
    fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    MissedDraw,
    Withdrew,
    Lost,
    StillIn,
}

pub(super) fn progress_by_entrant(tournament: &TournamentState) -> Vec<Progress> {
    let is_withdrawn = |index: usize| tournament.entrants[index].withdrawn;
    let unbeaten = |index: usize| if is_withdrawn(index) { Fate::Withdrew } else { Fate::StillIn };
    let at_start = |index: usize| match tournament.has_missed_draw(Some(index)) {
        true => Progress { round: 0, fate: Fate::MissedDraw },
        false => Progress { round: 0, fate: unbeaten(index) },
    };
    let mut progress: Vec<Progress> = (0..tournament.entrants.len()).map(at_start).collect();
    for scored in tournament.scored_pairings() {
        for index in scored.pairing.entrants() {
            let own = &mut progress[index];
            if scored.winner == Some(index) {
                *own = Progress { round: scored.round + 1, fate: unbeaten(index) };
            } else if own.round < scored.round {
                // They only filled a place that nobody had won.
            } else if has_walked_out(scored.pairing, index, is_withdrawn(index)) {
                own.fate = Fate::Withdrew;
            } else if scored.winner.is_some() {
                own.fate = Fate::Lost;
            }
        }
    }
    progress
}

/// Whether an entrant gave up a game of this tie by withdrawing. Withdrawing after a defeat changes nothing.
fn has_walked_out(tie: &Pairing, entrant: usize, is_withdrawn: bool) -> bool {
    tie.games().any(|(seats, leg)| {
        let seat = if seats[Seat::First] == entrant { Seat::First } else { Seat::Second };
        leg.result().is_some_and(|result| {
            let was_away = leg.room.is_none() || (is_withdrawn && result.reason == Reason::Abandoned);
            was_away && result.winner != Some(seat)
        })
    })
}
