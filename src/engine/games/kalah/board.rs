//! Kalah with each row packed in one integer, so that a move is two additions.

use std::ops::{Add, Shl, Sub};

use super::shape::Shape;
use crate::rules::{Seat, games::kalah::Kalah};

/// A row of pits, pit 1 in the lowest lane. Pits are numbered from 0 here.
pub(crate) trait Row:
    Copy + Eq + Send + Sync + From<u16> + Add<Output = Self> + Sub<Output = Self> + Shl<usize, Output = Self>
{
    const LANE_BITS: usize;

    fn pit(self, pit: usize) -> usize;

    /// Each lane becomes the sum of the pits up to it.
    fn running_totals(self) -> Self;

    #[inline]
    fn only(pit: usize, seeds: usize) -> Self {
        Self::from(seeds as u16) << (pit * Self::LANE_BITS)
    }

    fn pack(pits: &[u16]) -> Self {
        pits.iter().rev().fold(Self::from(0), |row, seeds| (row << Self::LANE_BITS) + Self::from(*seeds))
    }
}

/// A 1 in every lane.
macro_rules! ones {
    ($integer:ty, $bits:expr) => {
        (<$integer>::MAX >> (<$integer>::BITS % $bits)) / ((1 << $bits) - 1)
    };
}

macro_rules! row {
    ($integer:ty, $bits:expr) => {
        impl Row for $integer {
            const LANE_BITS: usize = $bits;

            #[inline]
            fn pit(self, pit: usize) -> usize {
                (self >> (pit * $bits)) as usize % (1 << $bits)
            }

            #[inline]
            fn running_totals(self) -> Self {
                self.wrapping_mul(ones!($integer, $bits))
            }
        }
    };
}

row!(u64, 8);
row!(u128, 10);

/// The quick row, for the boards that [`is_narrow`] accepts.
pub(crate) type Narrow = u64;
/// The row that holds any board.
pub(crate) type Wide = u128;

pub(crate) fn is_narrow(shape: Shape, seeds: usize) -> bool {
    shape.pits <= 8 && seeds <= u8::MAX.into()
}

/// The pits, as the mover sees them.
#[derive(Clone, Copy)]
pub(crate) struct Board<R> {
    pub(crate) own: R,
    pub(crate) other: R,
    /// In both rows together.
    pub(crate) seeds: i32,
}

impl<R: Row> Board<R> {
    pub(crate) fn of(game: &Kalah, mover: Seat) -> Board<R> {
        let (own, other) = (game.board.row(mover), game.board.row(mover.other()));
        Board { own: R::pack(own), other: R::pack(other), seeds: own.iter().chain(other).sum::<u16>().into() }
    }
}

/// What lifting so many seeds from one pit does, on any board.
#[derive(Clone, Copy)]
pub(super) struct Sowing<R> {
    pub(super) own: R,
    pub(super) other: R,
    pub(super) banked: u8,
    /// The last seed's hole: an own pit, then the store, then the other row.
    pub(super) last: u8,
}

impl<R: Row> Sowing<R> {
    fn new(pits: usize, pit: usize, seeds: usize) -> Sowing<R> {
        let holes = 2 * pits + 1;
        let drops = |hole: usize| seeds / holes + usize::from((hole + holes - pit - 1) % holes < seeds % holes);
        let row = |first: usize| (0..pits).fold(R::from(0), |row, pit| row + R::only(pit, drops(first + pit)));
        Sowing { own: row(0), other: row(pits + 1), banked: drops(pits) as u8, last: ((pit + seeds) % holes) as u8 }
    }
}

/// A *take* is how many of the seeds still in the pits the mover gets. It is from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) low: i32,
    pub(crate) high: i32,
}

/// A board after a move.
#[derive(Clone, Copy)]
pub(crate) struct Child<R> {
    /// As the next to move sees it.
    pub(crate) board: Board<R>,
    pub(crate) banked: i32,
    /// Whether the same side moves next.
    pub(crate) again: bool,
}

impl<R> Child<R> {
    /// The take of the side that moved, given that of the side that moves next.
    #[inline]
    pub(crate) fn take_before(&self, take: Bounds) -> Bounds {
        let seeds = self.board.seeds;
        let (low, high) = if self.again { (take.low, take.high) } else { (seeds - take.high, seeds - take.low) };
        Bounds { low: self.banked + low, high: self.banked + high }
    }

    /// The take of the next to move that decides whether the side that moved takes `need`.
    #[inline]
    pub(crate) fn need_after(&self, need: i32) -> i32 {
        if self.again { need - self.banked } else { self.board.seeds + self.banked - need + 1 }
    }
}

/// Plays moves on the boards of one shape.
pub(crate) struct MoveGenerator<R> {
    pub(crate) shape: Shape,
    /// By seeds lifted, then by pit.
    sowings: Vec<Sowing<R>>,
}

impl<R: Row> MoveGenerator<R> {
    pub(crate) fn new(shape: Shape, most_seeds: usize) -> MoveGenerator<R> {
        let lifting = |seeds| (0..shape.pits).map(move |pit| Sowing::new(shape.pits, pit, seeds));
        MoveGenerator { shape, sowings: (0..=most_seeds).flat_map(lifting).collect() }
    }

    #[inline]
    pub(super) fn sowing(&self, pit: usize, seeds: usize) -> &Sowing<R> {
        &self.sowings[seeds * self.shape.pits + pit]
    }

    /// The pits that hold seeds, the one next to the store first.
    #[inline]
    pub(crate) fn moves(&self, row: R) -> impl Iterator<Item = usize> + use<R> {
        let mut full = (0..self.shape.pits).fold(0u32, |full, pit| full | u32::from(row.pit(pit) > 0) << pit);
        std::iter::from_fn(move || {
            let pit = full.checked_ilog2()?;
            full ^= 1 << pit;
            Some(pit as usize)
        })
    }

    /// An empty row is left unswept: the mover's take of such a board is its own row.
    #[inline]
    pub(crate) fn play(&self, board: &Board<R>, pit: usize) -> Child<R> {
        let pits = self.shape.pits;
        let lifted = board.own.pit(pit);
        let sowing = self.sowing(pit, lifted);
        let mut own = board.own - R::only(pit, lifted) + sowing.own;
        let mut other = board.other + sowing.other;
        let mut banked = i32::from(sowing.banked);
        let last = usize::from(sowing.last);
        if last < pits && own.pit(last) == 1 {
            let facing = other.pit(pits - 1 - last);
            if facing > 0 || !self.shape.needs_opposite {
                own = own - R::only(last, 1);
                other = other - R::only(pits - 1 - last, facing);
                banked += facing as i32 + 1;
            }
        }
        let again = last == pits;
        let (own, other) = if again { (own, other) } else { (other, own) };
        Child { board: Board { own, other, seeds: board.seeds - banked }, banked, again }
    }
}
