use melonpit::rules::{Game, GameKind, IllegalMove, Move, Position, Seat, Setup};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IteratorRandom};
use serde_json::json;

fn kalah(swap: &str) -> Setup {
    Setup::new(GameKind::Kalah).with_rule("swap", swap)
}

#[test]
fn the_option_is_left_out_unless_it_is_on() {
    let usual = Setup::new(GameKind::Kalah).resolved().unwrap();
    assert_eq!(json!(usual.rules), json!({"pits": 6, "seeds": 4, "capture": "always"}));
    assert_eq!(kalah(" Off").resolved().unwrap(), usual);
    assert_eq!(kalah("ON").resolved().unwrap(), usual.clone().with_rule("swap", "on"));
    assert!(GameKind::Kalah.options().iter().all(|spec| usual.rules.contains_key(spec.name())));

    let refusal = |setup: Setup| setup.resolved().unwrap_err().to_string();
    assert_eq!(refusal(kalah("yes")), "swap must be one of off, on, not \"yes\"");
    assert!(refusal(kalah("off").with_rule("Swap", "on")).contains("swap is given twice"));
    assert!(refusal(kalah("on").with_rule("pie", "on")).ends_with("it has pits, seeds, capture, swap"));
    assert!(refusal(Setup::new(GameKind::Sungka).with_rule("swap", "off")).contains("sungka has no option \"swap\""));
}

#[test]
fn the_move_is_read_in_any_case_and_refused_without_the_rule() {
    assert_eq!(" SWAP ".parse(), Ok(Move::Swap));
    assert_eq!(json!(Move::Swap), "swap");
    let mut game = Game::new(&kalah("off")).unwrap();
    game.play(Seat::First, Move::Sow(1)).unwrap();
    assert_eq!(game.play(Seat::Second, Move::Swap), Err(IllegalMove::NoSwap));
}

/// Each game is played beside one without the rule, whose seats are exchanged once the swap has been played.
#[test]
fn a_swap_is_offered_once_and_changes_only_who_has_which_side() {
    let rng = &mut StdRng::seed_from_u64(1);
    let mut swaps = 0;
    for _ in 0..200 {
        let (pits, seeds) = (rng.random_range(3..=12_i64), rng.random_range(1..=6_i64));
        let start = |swap: &str| Game::new(&kalah(swap).with_rule("pits", pits).with_rule("seeds", seeds)).unwrap();
        let (mut game, mut plain) = (start("on"), start("off"));
        let (mut second_has_moved, mut is_swapped) = (false, false);
        while game.outcome().is_none() {
            let seat = game.to_move().next().unwrap();
            let is_offered = seat == Seat::Second && !second_has_moved;
            assert_eq!(game.legal(seat).any(|mv| mv == Move::Swap), is_offered);
            second_has_moved |= is_offered;
            if is_offered && rng.random_bool(0.5) {
                game.play(seat, Move::Swap).unwrap();
                is_swapped = true;
                swaps += 1;
            } else {
                let mv = game.legal(seat).filter(|mv| *mv != Move::Swap).choose(rng).unwrap();
                game.play(seat, mv).unwrap();
                plain.play(if is_swapped { seat.other() } else { seat }, mv).unwrap();
            }
            let Position::Mancala(mut board) = plain.position() else { panic!("Kalah is a mancala") };
            if is_swapped {
                board.pits.reverse();
                board.stores.reverse();
            }
            assert_eq!(game.position(), Position::Mancala(board));
        }
        assert!(plain.outcome().is_some());
    }
    assert!(swaps > 50, "{swaps}");
}
