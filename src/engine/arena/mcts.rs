//! A plain Monte Carlo tree search (UCT with random playouts), as a baseline that shares no code with the bots' search.

use rand::{RngExt, seq::SliceRandom};

use crate::{
    engine::{Rng, Verdict},
    rules::{Game, Move, Seat},
};

const PLAYOUTS: usize = 1_000;

struct Edge {
    seat: Seat,
    mv: Move,
    visits: f64,
    /// What `seat` scored in the playouts through here.
    points: f64,
    edges: Vec<Edge>,
}

/// Where both seats choose at once, the tree has this seat choose first.
pub(super) fn choose(game: &Game, seat: Seat, rng: &mut Rng) -> Move {
    let game = game.without_secret();
    let mut edges = expand(&game, seat, rng);
    for playout in 0..PLAYOUTS {
        descend(&mut edges, playout as f64, &mut game.clone(), rng);
    }
    edges.iter().max_by(|a, b| a.visits.total_cmp(&b.visits)).expect("the seat is to move").mv
}

fn expand(game: &Game, seat: Seat, rng: &mut Rng) -> Vec<Edge> {
    let edge = |mv| Edge { seat, mv, visits: 0.0, points: 0.0, edges: Vec::new() };
    let mut edges: Vec<Edge> = game.legal(seat).map(edge).collect();
    edges.shuffle(rng);
    edges
}

/// Plays `game` to its end, by the tree as far as that goes.
fn descend(edges: &mut [Edge], visits: f64, game: &mut Game, rng: &mut Rng) {
    let exploration = 2.0 * visits.ln();
    let bound = |edge: &Edge| match edge.visits {
        0.0 => f64::INFINITY,
        visits => edge.points / visits + (exploration / visits).sqrt(),
    };
    let edge = edges.iter_mut().max_by(|a, b| bound(a).total_cmp(&bound(b))).expect("the game is not over");
    game.play_unchecked(edge.seat, edge.mv);
    let next = game.to_move().next();
    match next {
        Some(seat) if edge.visits > 0.0 => {
            if edge.edges.is_empty() {
                edge.edges = expand(game, seat, rng);
            }
            descend(&mut edge.edges, edge.visits, game, rng);
        }
        _ => play_out(game, rng),
    }
    edge.visits += 1.0;
    edge.points += Verdict::for_seat(edge.seat, game.outcome().expect("it was played out")).points();
}

fn play_out(game: &mut Game, rng: &mut Rng) {
    while let Some(seat) = Seat::BOTH.into_iter().find(|seat| game.is_to_move(*seat)) {
        let mut moves = game.legal(seat);
        let mv = moves.nth(rng.random_range(0..moves.len())).expect("a seat that is to move has a move");
        game.play_unchecked(seat, mv);
    }
}
