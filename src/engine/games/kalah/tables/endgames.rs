//! Reading and encoding the entries of an endgame table.

use crate::engine::{
    Tables,
    games::kalah::{board::Bounds, shape::Shape},
};

/// An entry has four bits, so above 15 seeds its extremes stand for all the rare takes beyond them.
const TOP_CODE: i32 = 15;

#[inline]
fn take_of_code_zero(seeds: i32) -> i32 {
    (seeds - (TOP_CODE - 1)).max(0) / 2
}

pub(super) fn code(take: u8, seeds: usize) -> u8 {
    (i32::from(take) - take_of_code_zero(seeds as i32)).clamp(0, TOP_CODE) as u8
}

/// One shape's table.
#[derive(Clone, Copy)]
pub(crate) struct Endgames<'a> {
    entries: &'a [u8],
    /// Every board with at most this many is here.
    pub(crate) seeds: i32,
}

impl Endgames<'_> {
    /// Without a table, only the empty board is covered.
    pub(crate) fn of(tables: &Tables, shape: Shape) -> Endgames<'_> {
        let entries = tables.get(shape.table_id()).unwrap_or(&[0]);
        Endgames { entries, seeds: shape.seeds_in(entries.len()).expect("lengths are checked") as i32 }
    }

    #[inline]
    pub(crate) fn entry(&self, index: u64) -> &u8 {
        &self.entries[(index / 2) as usize]
    }

    #[inline]
    pub(crate) fn take(&self, index: u64, seeds: i32) -> Bounds {
        let code = i32::from(self.entry(index) >> (index % 2 * 4)) & TOP_CODE;
        let take = take_of_code_zero(seeds) + code;
        Bounds { low: if code == 0 { 0 } else { take }, high: if code == TOP_CODE { seeds } else { take } }
    }
}
