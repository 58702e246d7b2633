use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use super::watermelon::puzzles::COMPUTED;
use crate::{
    engine::{
        Analyst, Tables, Verdict, catalog,
        puzzle::{DIFFICULTIES, FEWEST_CHOICES},
    },
    rules::{Game, GameKind, SeatMove},
};

/// The analyst shares no proof with the mancalas' puzzle generator.
#[test]
fn each_of_the_solvers_moves_is_the_only_win() {
    for (&kind, difficulty) in GameKind::ALL.iter().flat_map(|kind| DIFFICULTIES.map(move |grade| (kind, grade))) {
        let Some(puzzle) = catalog::puzzle(kind, difficulty, 1, &Tables::none()) else { continue };
        let setup = puzzle.setup(kind);
        let mut game = Game::new(&setup).unwrap();
        let solver = puzzle.solution[0].seat;
        let mut analyst = Analyst::new(&COMPUTED);
        assert!(game.legal(solver).len() >= FEWEST_CHOICES && puzzle.solution.last().unwrap().seat == solver);
        for SeatMove { seat, mv } in puzzle.solution {
            if seat == solver {
                for valued in analyst.analyse_until(&game, 40_000, Instant::now() + Duration::from_secs(600)).moves {
                    match valued.value.outcome {
                        Some(outcome) => assert_eq!(outcome == Verdict::Win, valued.mv == mv, "{setup:?}"),
                        // Only without a solver may the analyst fall short of a proof.
                        None => assert!(!catalog::has_solver(kind), "{setup:?}"),
                    }
                }
            }
            game.play(seat, mv).unwrap();
        }
    }
}

#[test]
fn no_two_tables_share_an_id_or_a_file() {
    let mut ids = BTreeSet::new();
    let mut names = BTreeSet::new();
    for &game in GameKind::ALL {
        for table in catalog::tables_of(game) {
            assert_eq!(table.id().game, game, "{table}");
            assert!(ids.insert(table.id()) && names.insert(table.to_string()), "{table}");
        }
    }
}
