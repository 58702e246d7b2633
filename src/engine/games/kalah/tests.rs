use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};

use super::{
    job::{standard_setup, start_of},
    solver::lead,
};
use crate::{
    engine::{
        Analysis, Analyst, Rng, Tables, Verdict,
        search::{self, Node},
    },
    rules::{Game, GameKind, Move, Seat, Setup, Variant, games::kalah::Kalah},
};

fn analyse(analyst: &mut Analyst, game: Kalah, nodes: u64) -> Analysis {
    analyst.analyse_until(&Game(Variant::Kalah(game)), nodes, Instant::now() + Duration::from_secs(600))
}

/// With no tables, and too few nodes to prove anything by search.
fn margins_by_book(setup: &Setup, pits: &[u8]) -> Vec<(Move, i32)> {
    let game = pits.iter().fold(start_of(setup), |game, pit| game.after(game.mover.unwrap(), Move::Sow(*pit)));
    let mut moves = analyse(&mut Analyst::new(&Tables::none()), game, 1_000).moves;
    assert!(moves.iter().all(|valued| valued.value.exact), "{moves:?}");
    moves.sort_by_key(|valued| valued.mv);
    moves.iter().map(|valued| (valued.mv, valued.value.margin.unwrap())).collect()
}

fn best(margins: Vec<(Move, i32)>) -> (Move, i32) {
    margins.into_iter().max_by_key(|(_, margin)| *margin).unwrap()
}

#[test]
fn the_first_moves_have_their_known_margins() {
    let margins = margins_by_book(&standard_setup(false), &[]);
    assert_eq!(Vec::from_iter(margins.iter().map(|(_, margin)| *margin)), [-14, -8, 10, -2, -6, 4]);
    assert_eq!(best(margins_by_book(&standard_setup(true), &[])), (Move::Sow(3), 8));
}

#[test]
fn with_the_swap_the_starter_loses_by_two_or_draws() {
    let [always, needs_opposite] = [false, true].map(|rule| standard_setup(rule).with_rule("swap", "on"));
    assert_eq!(best(margins_by_book(&always, &[])).1, -2);
    assert_eq!(best(margins_by_book(&always, &[3, 6])), (Move::Swap, 10));
    assert_eq!(best(margins_by_book(&needs_opposite, &[])), (Move::Sow(3), 0));
    assert!(margins_by_book(&needs_opposite, &[3]).contains(&(Move::Sow(2), 0)));
}

#[test]
fn every_position_of_the_first_two_turns_is_exact_with_no_tables() {
    let mut analyst = Analyst::new(&Tables::none());
    for (needs_opposite, swap) in [(false, "off"), (true, "off"), (false, "on"), (true, "on")] {
        let mut open = vec![(start_of(&standard_setup(needs_opposite).with_rule("swap", swap)), 2)];
        while let Some((game, turns)) = open.pop() {
            assert!(analyse(&mut analyst, game, 1_000).moves.iter().all(|valued| valued.value.exact), "{game:?}");
            if turns > 0 {
                let children = search::children(&game, game.mover.unwrap());
                open.extend(children.into_iter().map(|child| (child, turns - u32::from(child.mover != game.mover))));
            }
        }
    }
}

fn minimax(game: &Kalah, seat: Seat) -> i32 {
    let Some(mover) = game.mover else { return lead(game, seat) };
    let margin = search::children(game, mover).iter().map(|child| minimax(child, mover)).max().unwrap();
    if mover == seat { margin } else { -margin }
}

/// A large lead in the stores is the case in which a swap overturns what looks sure.
#[test]
fn under_the_swap_analysis_proves_only_what_is_true_however_small_its_budget() {
    let mut rng = Rng::seed_from_u64(1);
    let mut analyst = Analyst::new(&Tables::none());
    let empty =
        start_of(&Setup::new(GameKind::Kalah).with_rule("pits", 3i64).with_rule("seeds", 1i64).with_rule("swap", "on"));
    for _ in 0..60 {
        let mut game = empty;
        for seat in Seat::BOTH {
            game.board.row_mut(seat)[rng.random_range(0..3)] += rng.random_range(0..3);
            let store = game.board.store_hole(seat);
            game.board.holes[store] = rng.random_range(0..16);
        }
        while let (Some(seat), Some(_)) = (game.mover, game.swapper) {
            for nodes in [0, 3, 20, 100_000] {
                for valued in analyse(&mut analyst, game, nodes).moves {
                    let (value, margin) = (valued.value, minimax(&game.after(seat, valued.mv), seat));
                    assert!(value.outcome.is_none_or(|outcome| outcome == Verdict::of(margin)), "{game:?}");
                    assert!(if value.exact { value.margin == Some(margin) } else { nodes < 100_000 }, "{game:?}");
                }
            }
            let moves = game.moves(seat);
            game = game.after(seat, moves[rng.random_range(0..moves.len())]);
        }
    }
}
