//! A plain Monte Carlo tree search (UCT with random playouts), as a yardstick that owes nothing to the bots' search.

use rand::{RngExt, seq::SliceRandom};

use crate::{
    engine::{Dice, solve::Verdict},
    rules::{Game, Move, Seat},
};

const PLAYOUTS: usize = 1_000;

struct Branch {
    seat: Seat,
    mv: Move,
    visits: f64,
    /// What `seat` scored in the playouts through here.
    points: f64,
    branches: Vec<Branch>,
}

/// Where both seats choose at once, the tree has this seat choose first.
pub(super) fn choose(game: &Game, seat: Seat, dice: &mut Dice) -> Move {
    let game = game.without_secret();
    let mut branches = sprout(&game, seat, dice);
    for playout in 0..PLAYOUTS {
        descend(&mut branches, playout as f64, &mut game.clone(), dice);
    }
    branches.iter().max_by(|a, b| a.visits.total_cmp(&b.visits)).expect("the seat is to move").mv
}

fn sprout(game: &Game, seat: Seat, dice: &mut Dice) -> Vec<Branch> {
    let branch = |mv| Branch { seat, mv, visits: 0.0, points: 0.0, branches: Vec::new() };
    let mut branches: Vec<Branch> = game.legal(seat).map(branch).collect();
    branches.shuffle(dice);
    branches
}

/// Plays `game` to its end, by the tree as far as that goes.
fn descend(branches: &mut [Branch], visits: f64, game: &mut Game, dice: &mut Dice) {
    let exploration = 2.0 * visits.ln();
    let bound = |branch: &Branch| match branch.visits {
        0.0 => f64::INFINITY,
        visits => branch.points / visits + (exploration / visits).sqrt(),
    };
    let branch = branches.iter_mut().max_by(|a, b| bound(a).total_cmp(&bound(b))).expect("the game is not over");
    game.play_unchecked(branch.seat, branch.mv);
    let next = game.to_move().next();
    match next {
        Some(seat) if branch.visits > 0.0 => {
            if branch.branches.is_empty() {
                branch.branches = sprout(game, seat, dice);
            }
            descend(&mut branch.branches, branch.visits, game, dice);
        }
        _ => play_out(game, dice),
    }
    branch.visits += 1.0;
    branch.points += Verdict::for_seat(branch.seat, game.outcome().expect("it was played out")).points();
}

fn play_out(game: &mut Game, dice: &mut Dice) {
    while let Some(seat) = Seat::BOTH.into_iter().find(|seat| game.is_to_move(*seat)) {
        let mut moves = game.legal(seat);
        let mv = moves.nth(dice.random_range(0..moves.len())).expect("a seat that is to move has a move");
        game.play_unchecked(seat, mv);
    }
}
