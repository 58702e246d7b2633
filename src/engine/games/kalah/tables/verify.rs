//! The verification of an endgame table: every entry against its successors, and a sample against the rules.

use rand::{RngExt, SeedableRng, rngs::StdRng};
use rayon::prelude::*;

use super::Endgames;
use crate::{
    engine::{
        Tables,
        games::kalah::{
            board::{Board, Bounds, MoveGenerator, Narrow, Row},
            index::Index,
            shape::Shape,
        },
        tables::VerifyError,
    },
    rules::{
        Rules, Seat, Untraced,
        games::{
            kalah::Kalah,
            mancala::{self, Capture},
        },
    },
};

/// How many boards are also played by the server's rules.
const SAMPLE: usize = 50_000;

pub(crate) fn verify(shape: Shape, tables: &Tables, seed: u64) -> Result<(), VerifyError> {
    let endgames = Endgames::of(tables, shape);
    let seeds = endgames.seeds as usize;
    let verifier = Verifier {
        endgames,
        generator: MoveGenerator::new(shape, seeds),
        index: Index::new(shape.pits, shape.boards(seeds)),
    };
    let rows = verifier.index.rows_by_seeds::<Narrow>(seeds);
    for (own, other) in (0..=seeds).flat_map(|seeds| (0..=seeds).map(move |own| (own, seeds - own))) {
        let seeds = (own + other) as i32;
        rows[own].par_iter().try_for_each(|&own| {
            rows[other].iter().try_for_each(|&other| {
                let board = Board { own, other, seeds };
                verifier.check(&board, "its successors", |need| verifier.reaches_by_a_move(&board, need))
            })
        })?;
    }
    verifier.check_sample(seed)
}

struct Verifier<'a> {
    endgames: Endgames<'a>,
    generator: MoveGenerator<Narrow>,
    index: Index,
}

impl Verifier<'_> {
    fn stored(&self, board: &Board<Narrow>) -> Bounds {
        self.endgames.take(self.index.of(board), board.seeds)
    }

    /// Whether the mover takes `need`, by its entry if that is close enough.
    fn reaches(&self, board: &Board<Narrow>, need: i32) -> bool {
        let Bounds { low, high } = self.stored(board);
        need <= low || (need <= high && self.reaches_by_a_move(board, need))
    }

    fn reaches_by_a_move(&self, board: &Board<Narrow>, need: i32) -> bool {
        if board.own == 0 || board.other == 0 {
            return self.index.rank(board.own).0 as i32 >= need;
        }
        let mut children = self.generator.moves(board.own).map(|pit| self.generator.play(board, pit));
        children.any(|child| self.reaches(&child.board, child.need_after(need)) == child.again)
    }

    fn check(
        &self,
        board: &Board<Narrow>,
        checked_by: &'static str,
        reaches: impl Fn(i32) -> bool,
    ) -> Result<(), VerifyError> {
        let Bounds { low, high } = self.stored(board);
        let expected = match (reaches(low), reaches(high + 1)) {
            (true, false) => return Ok(()),
            (false, _) => "less",
            (_, true) => "more",
        };
        Err(VerifyError::wrong_entry(
            &self.game(board).position(),
            format!("a take of {low} to {high}"),
            checked_by,
            expected,
        ))
    }

    fn game(&self, board: &Board<Narrow>) -> Kalah {
        let Shape { pits, needs_opposite } = self.generator.shape;
        let capture = if needs_opposite { Capture::NeedsOpposite } else { Capture::Always };
        let empty = mancala::Board::filled(pits as u8, 0);
        let mut game = Kalah { board: empty, capture, mover: Some(Seat::First), swapper: None };
        for (seat, row) in Seat::BOTH.into_iter().zip([board.own, board.other]) {
            game.board.row_mut(seat).iter_mut().enumerate().for_each(|(pit, seeds)| *seeds = row.pit(pit) as u16);
        }
        game
    }

    fn check_sample(&self, seed: u64) -> Result<(), VerifyError> {
        let mut rng = StdRng::seed_from_u64(seed);
        for _ in 0..SAMPLE {
            let seeds = rng.random_range(0..=self.endgames.seeds);
            let mut rows = [0; 2];
            for _ in 0..seeds {
                rows[rng.random_range(0..2)] += Narrow::only(rng.random_range(0..self.generator.shape.pits), 1);
            }
            if !rows.contains(&0) {
                let board = Board { own: rows[0], other: rows[1], seeds };
                self.check(&board, "the rules", |need| self.reaches_by_the_rules(&self.game(&board), need))?;
            }
        }
        Ok(())
    }

    fn reaches_by_the_rules(&self, game: &Kalah, need: i32) -> bool {
        game.moves(Seat::First).into_iter().any(|mv| {
            let mut after = *game;
            after.play_unchecked(Seat::First, mv, &mut Untraced);
            let need = need - i32::from(after.board.stores()[Seat::First]);
            let Some(mover) = after.mover else { return need <= 0 };
            let board = Board::of(&after, mover);
            if mover == Seat::First {
                self.reaches(&board, need)
            } else {
                !self.reaches(&board, board.seeds - need + 1)
            }
        })
    }
}
