//! Verifies a table. It plays forwards, by the rules' own geometry, and shares only the index with the solver.
//!
//! If every entry is the best of its successors, all are right: a win or loss leads to a capture in ever fewer
//! moves, and from a draw the mover can always keep the draw and never do better.

use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use rayon::prelude::*;

use super::{
    Class, Score, TableKey,
    class::{Captures, Entries},
    index::{self, bits, unsqueeze},
};
use crate::{
    engine::{Tables, games::watermelon::values::move_values, tables::VerifyError},
    rules::{
        Game, GameKind, Point, Position, Seat, Setup, Variant, WatermelonPosition,
        games::watermelon::board::{ALL, NEIGHBOURS, captured_groups, points},
    },
};

/// How many positions of each class are also played through [`Game`].
const SAMPLE: usize = 2_000;

pub(super) fn verify(key: TableKey, tables: &Tables, seed: u64) -> Result<(), VerifyError> {
    let entries = |class: Class| class.entries(tables).ok_or_else(|| VerifyError::missing_table(class.table()));
    for class in Class::all_in(key) {
        let captures = Captures::new(class, tables).map_err(VerifyError::missing_table)?;
        let verifier = Verifier { class, own: entries(class)?, next: entries(class.after(0))?, captures };
        verifier.check_all()?;
        verifier.check_sample(tables, seed)?;
    }
    Ok(())
}

struct Verifier<'a> {
    class: Class,
    own: Entries<'a>,
    next: Entries<'a>,
    captures: Captures<'a>,
}

impl Verifier<'_> {
    fn check_all(&self) -> Result<(), VerifyError> {
        let [movers, opponents] = self.class.on_board();
        let columns = index::columns(movers, opponents);
        self.own.0.par_chunks(columns.len()).zip(index::rows(movers)).try_for_each(|(row, &mover)| {
            for (&byte, &column) in row.iter().zip(columns) {
                let stored = Score::from_byte(byte);
                let opponent = unsqueeze(column, mover);
                let expected = self.best_move(mover, opponent);
                if stored != expected {
                    return Err(self.wrong_entry([mover, opponent], stored, "its successors", expected));
                }
            }
            Ok(())
        })
    }

    fn best_move(&self, mover: u32, opponent: u32) -> Score {
        let empty = ALL & !(mover | opponent);
        let quiet = |after: u32| self.next.score(opponent, after).before_move();
        if self.class.placements > 0 {
            return bits(empty).map(|point| quiet(mover | point)).fold(Score::LOST, Score::max);
        }
        // A piece with two empty neighbours outlives any one step, and so does its group.
        let is_cramped = |point: &Point| {
            let gaps = NEIGHBOURS[point.index()] & empty;
            gaps & gaps.wrapping_sub(1) == 0
        };
        let cramped = points(opponent).fold(0, |all, point| all | if is_cramped(&point) { point.bit() } else { 0 });
        let mut best = None;
        for to in points(empty) {
            for from in bits(NEIGHBOURS[to.index()] & mover) {
                let after = mover ^ from ^ to.bit();
                let captured = match NEIGHBOURS[to.index()] & cramped {
                    0 => 0,
                    _ => captured_groups(after, opponent, to).sum(),
                };
                let score = if captured == 0 { quiet(after) } else { self.captures.score(after, opponent, captured) };
                best = best.max(Some(score));
            }
        }
        best.unwrap_or_else(|| quiet(mover))
    }

    fn check_sample(&self, tables: &Tables, seed: u64) -> Result<(), VerifyError> {
        let mut rng = StdRng::seed_from_u64(seed);
        let [movers, opponents] = self.class.on_board().map(usize::from);
        let mut board: Vec<u32> = bits(ALL).collect();
        for _ in 0..SAMPLE {
            board.shuffle(&mut rng);
            let pieces = [board[..movers].iter().sum(), board[movers..][..opponents].iter().sum()];
            let setup = Setup::new(GameKind::Watermelon).with_start(&self.position(pieces), Seat::First);
            let Ok(Game(Variant::Watermelon(game))) = Game::new(&setup) else { unreachable!("{setup:?} is legal") };
            // Only a position in which seat 0 is passed over can lead to a table that the class doesn't.
            let Some(moves) = move_values(tables, &game) else { continue };
            let best = moves.iter().map(|(_, value)| value.score).fold(Score::LOST, Score::max);
            let expected = if game.mover == Seat::First { best } else { best.before_move() };
            let stored = self.own.score(pieces[0], pieces[1]);
            if stored != expected {
                return Err(self.wrong_entry(pieces, stored, "the rules", expected));
            }
        }
        Ok(())
    }

    fn position(&self, [mover, opponent]: [u32; 2]) -> Position {
        let mark = |bit: u32| ['.', '0', '1'][usize::from(mover & bit != 0) + 2 * usize::from(opponent & bit != 0)];
        let board = bits(ALL).map(mark).collect();
        Position::Watermelon(WatermelonPosition { board, to_place: self.class.to_place() })
    }

    fn wrong_entry(&self, pieces: [u32; 2], stored: Score, checked_by: &'static str, expected: Score) -> VerifyError {
        VerifyError::wrong_entry(&self.position(pieces), stored, checked_by, expected)
    }
}
