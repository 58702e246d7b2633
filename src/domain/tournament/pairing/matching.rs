//! Minimum-cost matching in a graph, which chooses the pairs of a round.

use std::{
    collections::{BTreeSet, HashSet},
    convert::Infallible,
};

use rustworkx_core::{max_weight_matching::max_weight_matching, petgraph::graph::UnGraph};

/// The largest set of disjoint pairs among the candidates `(a, b, cost)`, and of such sets the cheapest. The pairs are
/// sorted, and each has its lower number first.
pub(super) fn cheapest_matching(candidates: impl IntoIterator<Item = (usize, usize, i128)>) -> Vec<(usize, usize)> {
    let edges = candidates.into_iter().map(|(a, b, cost)| (a as u32, b as u32, cost));
    let graph = UnGraph::<(), i128>::from_edges(edges);
    let ceiling = graph.edge_weights().max().map_or(0, |cost| cost + 1);
    let Ok(pairs) = max_weight_matching(&graph, true, |edge| Ok::<_, Infallible>(ceiling - edge.weight()), false);
    let mut pairs: Vec<_> = pairs.into_iter().map(|(a, b)| (a.min(b), a.max(b))).collect();
    pairs.sort_unstable();
    pairs
}

/// Matchings of `size` pairs, roughly in order of cost: the cheapest, and then the cheapest that lack one pair of any
/// that came before. Each candidate has its lower number first.
pub(super) fn matchings_by_cost(
    candidates: &[(usize, usize, i128)],
    size: usize,
) -> impl Iterator<Item = Vec<(usize, usize)>> {
    // Each is a set of pairs to leave out. They are tried only when another matching is asked for.
    let mut untried: Vec<Vec<(usize, usize)>> = vec![Vec::new()];
    let mut found = BTreeSet::new();
    let mut seen = HashSet::new();
    std::iter::from_fn(move || {
        for left_out in untried.drain(..) {
            let allowed = || candidates.iter().copied().filter(|&(a, b, _)| !left_out.contains(&(a, b)));
            let pairs = cheapest_matching(allowed());
            if pairs.len() == size && seen.insert(pairs.clone()) {
                let chosen = allowed().filter(|&(a, b, _)| pairs.binary_search(&(a, b)).is_ok());
                let cost: i128 = chosen.map(|(.., cost)| cost).sum();
                found.insert((cost, pairs, left_out));
            }
        }
        let (_, pairs, left_out) = found.pop_first()?;
        untried.extend(pairs.iter().map(|&pair| [&left_out[..], &[pair]].concat()));
        Some(pairs)
    })
}
