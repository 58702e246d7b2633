//! Pairs a round-robin round: by the circle method, or by matching once someone has entered late.

use super::{history::PairingHistory, matching::cheapest_matching, seeding::starters};
use crate::domain::tournament::{Pairing, TournamentState};

pub(super) fn planned_rounds(tournament: &TournamentState) -> usize {
    let history = PairingHistory::of(tournament);
    let count = participants(tournament, &history).len();
    if starters(tournament).len() == count {
        return if count < 2 { 0 } else { count.next_multiple_of(2) - 1 };
    }
    tournament.rounds.len() + unmet_opponents(tournament, &history).iter().map(Vec::len).max().unwrap_or(0)
}

pub(super) fn next_round(tournament: &TournamentState) -> Vec<Pairing> {
    let starters = starters(tournament);
    let history = PairingHistory::of(tournament);
    let mut round = match starters.len() == participants(tournament, &history).len() {
        true => circle(&starters, tournament.rounds.len()),
        false => after_late_entry(tournament, &history),
    };
    round.sort_by_key(|pairing| pairing.second.is_none());
    round
}

/// The circle method: the last place, which may be the bye, is fixed while the others rotate. Seats alternate
/// around the circle, so each entrant's games in the two seats differ by at most one.
fn circle(players: &[usize], round: usize) -> Vec<Pairing> {
    let rotating = players.len().next_multiple_of(2) - 1;
    let at = |place: usize| players[place % rotating];
    let meet = |a: usize, b: usize, swap: bool| if swap { Pairing::of(b, Some(a)) } else { Pairing::of(a, Some(b)) };
    let with_fixed = match players.get(rotating) {
        Some(&fixed) => meet(at(round), fixed, round % 2 == 1),
        None => Pairing::of(at(round), None),
    };
    let others = (1..=rotating / 2).map(|step| meet(at(round + step), at(round + rotating - step), step % 2 == 1));
    std::iter::once(with_fixed).chain(others).collect()
}

/// After a late entry no fixed schedule fits. Those with the most games left are paired first, as they
/// decide how long the tournament lasts.
fn after_late_entry(tournament: &TournamentState, history: &PairingHistory) -> Vec<Pairing> {
    let unmet_opponents = unmet_opponents(tournament, history);
    // The more opponents are left, the lower the cost.
    let cost = |index: usize| (tournament.entrants.len() - unmet_opponents[index].len()) as i128;
    let candidates = unmet_opponents
        .iter()
        .enumerate()
        .flat_map(|(a, others)| others.iter().filter(move |&&b| a < b).map(move |&b| (a, b, cost(a) + cost(b))));
    let pairs = cheapest_matching(candidates);
    let byes = tournament.present().into_iter().filter(|&index| pairs.iter().all(|&(a, b)| a != index && b != index));
    let games = pairs.iter().map(|&(a, b)| history.assign_seats(tournament, a, b));
    games.chain(byes.map(|index| Pairing::of(index, None))).collect()
}

/// The entrants who must all meet: everyone but those who withdrew before their first round.
fn participants(tournament: &TournamentState, history: &PairingHistory) -> Vec<usize> {
    let is_in = |&index: &usize| !tournament.entrants[index].withdrawn || history.has_been_paired(index);
    (0..tournament.entrants.len()).filter(is_in).collect()
}

/// For each entrant, the opponents whom they have yet to meet.
fn unmet_opponents(tournament: &TournamentState, history: &PairingHistory) -> Vec<Vec<usize>> {
    let participants = participants(tournament, history);
    let mut unmet_opponents = vec![Vec::new(); tournament.entrants.len()];
    for &a in &participants {
        unmet_opponents[a] = participants.iter().copied().filter(|&b| a != b && history.meetings(a, b) == 0).collect();
    }
    unmet_opponents
}
