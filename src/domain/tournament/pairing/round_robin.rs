use super::{cheapest_matching, history::Past, starters};
use crate::domain::tournament::{Pairing, TournamentState};

pub(super) fn planned_rounds(tournament: &TournamentState) -> usize {
    let past = Past::of(tournament);
    let count = field(tournament, &past).len();
    if starters(tournament).len() == count {
        return if count < 2 { 0 } else { count.next_multiple_of(2) - 1 };
    }
    tournament.rounds.len() + unmet(tournament, &past).iter().map(Vec::len).max().unwrap_or(0)
}

pub(super) fn next_round(tournament: &TournamentState) -> Vec<Pairing> {
    let (starters, past) = (starters(tournament), Past::of(tournament));
    let mut round = match starters.len() == field(tournament, &past).len() {
        true => circle(&starters, tournament.rounds.len()),
        false => catching_up(tournament, &past),
    };
    round.sort_by_key(|pairing| pairing.second.is_none());
    round
}

/// The circle method: the last place stands still, or is the bye, while the others turn about it. The
/// seats alternate along the circle, which leaves nobody more than one game from even.
fn circle(players: &[usize], round: usize) -> Vec<Pairing> {
    let turning = players.len().next_multiple_of(2) - 1;
    let at = |place: usize| players[place % turning];
    let meet = |a: usize, b: usize, swap: bool| if swap { Pairing::of(b, Some(a)) } else { Pairing::of(a, Some(b)) };
    let axis = match players.get(turning) {
        Some(&still) => meet(at(round), still, round % 2 == 1),
        None => Pairing::of(at(round), None),
    };
    let across = (1..=turning / 2).map(|step| meet(at(round + step), at(round + turning - step), step % 2 == 1));
    std::iter::once(axis).chain(across).collect()
}

/// After a late entry no fixed table fits. Those with the most games left are paired first, as they
/// decide how long the tournament lasts.
fn catching_up(tournament: &TournamentState, past: &Past) -> Vec<Pairing> {
    let unmet = unmet(tournament, past);
    let games_behind = |index: usize| (tournament.entrants.len() - unmet[index].len()) as i128;
    let candidates = unmet.iter().enumerate().flat_map(|(a, others)| {
        others.iter().filter(move |&&b| a < b).map(move |&b| (a, b, games_behind(a) + games_behind(b)))
    });
    let pairs = cheapest_matching(candidates);
    let resting =
        tournament.present().into_iter().filter(|&index| pairs.iter().all(|&(a, b)| a != index && b != index));
    let games = pairs.iter().map(|&(a, b)| past.seated(tournament, a, b));
    games.chain(resting.map(|index| Pairing::of(index, None))).collect()
}

/// Those who must all meet. Nobody is owed a win over someone who withdrew before their first round.
fn field(tournament: &TournamentState, past: &Past) -> Vec<usize> {
    let is_in = |&index: &usize| !tournament.entrants[index].withdrawn || past.has_been_paired(index);
    (0..tournament.entrants.len()).filter(is_in).collect()
}

/// By entrant.
fn unmet(tournament: &TournamentState, past: &Past) -> Vec<Vec<usize>> {
    let (field, mut unmet) = (field(tournament, past), vec![Vec::new(); tournament.entrants.len()]);
    for &a in &field {
        unmet[a] = field.iter().copied().filter(|&b| a != b && past.meetings(a, b) == 0).collect();
    }
    unmet
}
