//! Minimum-cost matching in a graph, which chooses the pairs of a round.

use std::convert::Infallible;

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
