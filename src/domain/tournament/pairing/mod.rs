//! Who meets whom in the next round, and in which seats.

mod history;
mod knockout;
mod round_robin;
mod swiss;

use std::convert::Infallible;

use rustworkx_core::{max_weight_matching::max_weight_matching, petgraph::graph::UnGraph};

use super::{Pairing, TournamentState};
use crate::wire::Format;

/// How many rounds the tournament will have, if nobody else comes or goes. While it is more than have
/// begun, [`next_round`] has pairings to give.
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

/// Those who were there at the start, in the order that the lot gave them.
fn starters(tournament: &TournamentState) -> Vec<usize> {
    let entrants = &tournament.entrants;
    let mut starters = match tournament.rounds.is_empty() {
        true => tournament.present(),
        false => (0..entrants.len()).filter(|&index| entrants[index].entered_after == 0).collect(),
    };
    starters.sort_by_key(|&index| entrants[index].lot);
    starters
}

/// As many of the candidate pairs as can meet at once, and of such sets the cheapest. Each pair has its
/// lower number first, and they are in order.
fn cheapest_matching(candidates: impl IntoIterator<Item = (usize, usize, i128)>) -> Vec<(usize, usize)> {
    let edges = candidates.into_iter().map(|(a, b, cost)| (a as u32, b as u32, cost));
    let graph = UnGraph::<(), i128>::from_edges(edges);
    let ceiling = graph.edge_weights().max().map_or(0, |cost| cost + 1);
    let Ok(pairs) = max_weight_matching(&graph, true, |edge| Ok::<_, Infallible>(ceiling - edge.weight()), false);
    let mut pairs: Vec<_> = pairs.into_iter().map(|(a, b)| (a.min(b), a.max(b))).collect();
    pairs.sort_unstable();
    pairs
}
