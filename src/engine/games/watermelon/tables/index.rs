//! Where a position lies in its class.
//!
//! A class is a grid. A row is the mover's set of points, one for all its mirror images. A column is the
//! opponent's set, *squeezed*: renumbered to leave out the mover's points, so that no column is wasted.

use std::sync::LazyLock;

use super::key::MOST;
use crate::rules::{
    Point,
    games::watermelon::board::{ALL, points},
};

const SYMMETRIES: usize = 8;

/// Where each point goes in a quarter turn, and in the mirror that runs from north to south.
const TURN: &[u8; Point::COUNT] = b"defghijklabcnopmrstqu";
const MIRROR: &[u8; Point::COUNT] = b"alkjihgfedcbmponqtsru";

fn moved(set: u32, by: &[u8; Point::COUNT]) -> u32 {
    points(set).fold(0, |moved, point| moved | 1 << (by[point.index()] - b'a'))
}

fn image(set: u32, symmetry: usize) -> u32 {
    let mirrored = if symmetry < 4 { set } else { moved(set, MIRROR) };
    (0..symmetry % 4).fold(mirrored, |set, _| moved(set, TURN))
}

/// A set's row: the least of its images.
#[derive(Clone, Copy)]
struct Canonical {
    least: u32,
    row: u16,
    /// A bit for each symmetry that takes the set to `least`.
    symmetries: u8,
}

#[derive(Default)]
struct SetsOfOneSize {
    /// In ascending order, so the sets of the first few points come first.
    all: Vec<u32>,
    canonicals: Vec<Canonical>,
    rows: Vec<u32>,
}

struct Sets {
    by_size: [SetsOfOneSize; MOST as usize + 1],
    /// Each set's place in `all`.
    ranks: Vec<u16>,
    /// The images of each third of the board.
    images: [[[u32; 128]; 3]; SYMMETRIES],
}

static SETS: LazyLock<Sets> = LazyLock::new(|| {
    use std::array::from_fn;
    let images = from_fn(|symmetry| from_fn(|third| from_fn(|set| image((set as u32) << (7 * third), symmetry))));
    let mut sets = Sets { by_size: Default::default(), ranks: vec![0; ALL as usize + 1], images };
    for set in (0..=ALL).filter(|set| set.count_ones() <= MOST.into()) {
        let images: [u32; SYMMETRIES] = from_fn(|symmetry| sets.image(set, symmetry));
        let least = images.into_iter().fold(set, u32::min);
        let symmetries = images.iter().rev().fold(0, |bits, image| bits << 1 | u8::from(*image == least));
        let sized = &mut sets.by_size[set.count_ones() as usize];
        sets.ranks[set as usize] = sized.all.len() as u16;
        sized.all.push(set);
        if set == least {
            sized.rows.push(set);
        }
        let row = sized.rows.partition_point(|row| *row < least) as u16;
        sized.canonicals.push(Canonical { least, row, symmetries });
    }
    sets
});

impl Sets {
    #[inline]
    fn image(&self, set: u32, symmetry: usize) -> u32 {
        let [low, middle, high] = &self.images[symmetry % SYMMETRIES];
        low[set as usize & 127] | middle[set as usize >> 7 & 127] | high[set as usize >> 14 & 127]
    }
}

pub(super) fn rows(pieces: u8) -> &'static [u32] {
    &SETS.by_size[usize::from(pieces)].rows
}

/// The squeezed sets of `pieces` points beside a row of `row_pieces`.
pub(super) fn columns(row_pieces: u8, pieces: u8) -> &'static [u32] {
    let all = &SETS.by_size[usize::from(pieces)].all;
    &all[..all.partition_point(|set| *set <= ALL >> row_pieces)]
}

/// The column of each squeezed set.
pub(super) fn ranks() -> &'static [u16] {
    &SETS.ranks
}

/// How many sets a row stands for.
pub(super) fn mirror_images(row: u32) -> u64 {
    (SYMMETRIES / (0..SYMMETRIES).filter(|symmetry| SETS.image(row, *symmetry) == row).count()) as u64
}

/// Each bit of a set, alone.
#[inline]
pub(super) fn bits(set: u32) -> impl Iterator<Item = u32> {
    points(set).map(Point::bit)
}

/// Renumbers `set`, leaving out the points of `taken`.
#[inline]
pub(super) fn squeeze(mut set: u32, mut taken: u32) -> u32 {
    while taken != 0 {
        let below = !taken & (taken - 1);
        set = set & below | set >> 1 & !below;
        taken = (taken & (taken - 1)) >> 1;
    }
    set
}

#[inline]
pub(super) fn unsqueeze(set: u32, taken: u32) -> u32 {
    bits(taken).fold(set, |set, bit| set + (set & !(bit - 1)))
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    sets: &'static Sets,
    canonicals: &'static [Canonical],
    pub(super) width: usize,
}

impl Layout {
    /// For the class with so many pieces on the board.
    pub(super) fn new(mover: u8, opponent: u8) -> Layout {
        Layout {
            sets: &SETS,
            canonicals: &SETS.by_size[usize::from(mover)].canonicals,
            width: columns(mover, opponent).len(),
        }
    }

    #[inline]
    fn canonical(&self, mover: u32) -> Canonical {
        self.canonicals[usize::from(self.sets.ranks[mover as usize])]
    }

    #[inline]
    fn index_by(&self, canonical: Canonical, opponent: u32, symmetry: usize) -> usize {
        let column = self.sets.ranks[squeeze(self.sets.image(opponent, symmetry), canonical.least) as usize];
        usize::from(canonical.row) * self.width + usize::from(column)
    }

    #[inline]
    pub(super) fn index(&self, mover: u32, opponent: u32) -> usize {
        let canonical = self.canonical(mover);
        self.index_by(canonical, opponent, canonical.symmetries.trailing_zeros() as usize)
    }

    /// Every entry of the position: a row that is its own mirror image holds it more than once.
    #[inline]
    pub(super) fn indices(&self, mover: u32, opponent: u32) -> impl Iterator<Item = usize> {
        let canonical = self.canonical(mover);
        points(canonical.symmetries.into()).map(move |symmetry| self.index_by(canonical, opponent, symmetry.index()))
    }
}
