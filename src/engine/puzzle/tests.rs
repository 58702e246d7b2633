use std::time::{Duration, Instant};

use super::*;
use crate::engine::{Analyst, solve::Verdict};

/// The analyst shares no proof with the mancala setter.
#[test]
fn each_of_the_solvers_moves_is_the_only_win() {
    for (&kind, difficulty) in GameKind::ALL.iter().flat_map(|kind| DIFFICULTIES.map(move |grade| (kind, grade))) {
        let Puzzle { setup, solution } = Puzzle::generate(kind, difficulty, 1, &Tables::none());
        let (mut game, solver) = (Game::new(&setup).unwrap(), solution[0].seat);
        let mut analyst = Analyst::new(&watermelon::COMPUTED);
        assert!(game.legal(solver).len() >= FEWEST_CHOICES && solution.last().unwrap().seat == solver);
        for SeatMove { seat, mv } in solution {
            if seat == solver {
                for valued in analyst.analyse(&game, 40_000, Instant::now() + Duration::from_secs(600)).moves {
                    // Only in Sungka may the analyst fall short of a proof.
                    let wins = valued.value.outcome.map(|outcome| outcome == Verdict::Win);
                    assert!(wins == Some(valued.mv == mv) || (wins.is_none() && kind == GameKind::Sungka), "{setup:?}");
                }
            }
            game.play(seat, mv).unwrap();
        }
    }
}
