//! The proof of a table. It plays forwards, by the rules' own geometry, and shares only the index with the solver.
//!
//! If every entry is the best of its successors, all are right: a win or loss leads to a capture in ever fewer
//! moves, and from a draw the mover can always keep the draw and never do better.

use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use rayon::prelude::*;

use super::{
    Captures, Class, Entries, Score, TableId, Tables,
    index::{self, bits, unsqueeze},
};
use crate::{
    engine::{games::watermelon::values::move_values, tables::Flaw},
    rules::{
        Game, GameKind, Point, Position, Seat, Setup, Variant, WatermelonPosition,
        games::watermelon::board::{ALL, NEIGHBOURS, captured_groups, points},
    },
};

/// How many positions of each class are also played through [`Game`].
const SAMPLE: usize = 2_000;

/// What a class holds, mirror images counted apart.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    /// Indexed by [`crate::engine::solve::Verdict`].
    pub(crate) positions: [u64; 3],
    pub(crate) longest: u8,
}

impl Census {
    pub(crate) fn merge(self, other: Census) -> Census {
        let positions = std::array::from_fn(|verdict| self.positions[verdict] + other.positions[verdict]);
        Census { positions, longest: self.longest.max(other.longest) }
    }
}

pub(crate) fn verify(id: TableId, tables: &Tables, seed: u64) -> Result<Vec<(Class, Census)>, Flaw> {
    let verify_class = |class: Class| {
        let entries = |class: Class| class.entries(tables).ok_or(Flaw::Needs(class.table()));
        let captures = Captures::new(class, tables).map_err(Flaw::Needs)?;
        let proof = Proof { class, own: entries(class)?, next: entries(class.after(0))?, captures };
        let census = proof.check_all()?;
        proof.check_sample(tables, seed)?;
        Ok((class, census))
    };
    Class::all_in(id).map(verify_class).collect()
}

struct Proof<'a> {
    class: Class,
    own: Entries<'a>,
    next: Entries<'a>,
    captures: Captures<'a>,
}

impl Proof<'_> {
    fn check_all(&self) -> Result<Census, Flaw> {
        let [movers, waiters] = self.class.on_board();
        let columns = index::columns(movers, waiters);
        let check_row = |(row, &mover): (&[u8], &u32)| {
            let (mut census, images) = (Census::default(), index::mirror_images(mover));
            for (&byte, &column) in row.iter().zip(columns) {
                let (stored, waiter) = (Score::from_byte(byte), unsqueeze(column, mover));
                let expected = self.best_move(mover, waiter);
                if stored != expected {
                    return Err(self.flaw([mover, waiter], stored, "its successors", expected));
                }
                census.positions[stored.verdict() as usize] += images;
                census.longest = census.longest.max(stored.distance().unwrap_or(0));
            }
            Ok(census)
        };
        let rows = self.own.0.par_chunks(columns.len()).zip(index::rows(movers));
        rows.map(check_row).try_reduce(Census::default, |first, second| Ok(first.merge(second)))
    }

    fn best_move(&self, mover: u32, waiter: u32) -> Score {
        let empty = ALL & !(mover | waiter);
        let quiet = |after: u32| self.next.score(waiter, after).before_move();
        if self.class.placements > 0 {
            return bits(empty).map(|point| quiet(mover | point)).fold(Score::LOST, Score::max);
        }
        // A piece with two empty neighbours outlives any one step, and so does its group.
        let is_cramped = |point: &Point| {
            let gaps = NEIGHBOURS[point.index()] & empty;
            gaps & gaps.wrapping_sub(1) == 0
        };
        let cramped = points(waiter).fold(0, |all, point| all | if is_cramped(&point) { point.bit() } else { 0 });
        let mut best = None;
        for to in points(empty) {
            for from in bits(NEIGHBOURS[to.index()] & mover) {
                let after = mover ^ from ^ to.bit();
                let captured = match NEIGHBOURS[to.index()] & cramped {
                    0 => 0,
                    _ => captured_groups(after, waiter, to).sum(),
                };
                let score = if captured == 0 { quiet(after) } else { self.captures.score(after, waiter, captured) };
                best = best.max(Some(score));
            }
        }
        best.unwrap_or_else(|| quiet(mover))
    }

    fn check_sample(&self, tables: &Tables, seed: u64) -> Result<(), Flaw> {
        let (mut random, [movers, waiters]) = (StdRng::seed_from_u64(seed), self.class.on_board().map(usize::from));
        let mut board: Vec<u32> = bits(ALL).collect();
        for _ in 0..SAMPLE {
            board.shuffle(&mut random);
            let pieces = [board[..movers].iter().sum(), board[movers..][..waiters].iter().sum()];
            let setup = Setup::new(GameKind::Watermelon).with_start(&self.position(pieces), Seat::First);
            let Ok(Game(Variant::Watermelon(game))) = Game::new(&setup) else { unreachable!("{setup:?} is legal") };
            // Only a position in which seat 0 is passed over can lead to a table that the class doesn't.
            let Some(moves) = move_values(tables, &game) else { continue };
            let best = moves.iter().map(|(_, value)| value.score).fold(Score::LOST, Score::max);
            let expected = if game.mover == Seat::First { best } else { best.before_move() };
            let stored = self.own.score(pieces[0], pieces[1]);
            if stored != expected {
                return Err(self.flaw(pieces, stored, "the rules", expected));
            }
        }
        Ok(())
    }

    fn position(&self, [mover, waiter]: [u32; 2]) -> Position {
        let mark = |bit: u32| ['.', '0', '1'][usize::from(mover & bit != 0) + 2 * usize::from(waiter & bit != 0)];
        let board = bits(ALL).map(mark).collect();
        Position::Watermelon(WatermelonPosition { board, to_place: self.class.to_place() })
    }

    fn flaw(&self, pieces: [u32; 2], stored: Score, judge: &'static str, expected: Score) -> Flaw {
        Flaw::entry(&self.position(pieces), stored, judge, expected)
    }
}
