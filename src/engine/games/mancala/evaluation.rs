//! The parts of a search node that the mancalas share. A score is a guess at the final margin.

use std::hash::{Hash, Hasher};

use crate::{
    engine::search::{UNIT, WIN, mix},
    rules::{Seat, games::mancala::Board},
};

/// The stores' difference, and the seeds of each row.
#[inline]
pub(crate) fn count(board: &Board) -> (i32, [i32; 2]) {
    let [first, second] = board.stores().map(i32::from);
    (first - second, Seat::each(|seat| board.row(seat).iter().sum::<u16>().into()))
}

/// The score for a `lead` in the stores, where `gain` is seat 0's likely gain on the seeds `in_play`.
#[inline]
pub(crate) fn final_score(lead: i32, in_play: i32, gain: i32) -> i32 {
    let sure = if lead.abs() > in_play { lead.signum() * WIN } else { 0 };
    sure + lead * UNIT + gain.clamp(-in_play * UNIT, in_play * UNIT)
}

/// The more seeds are in play, the less a lead means.
pub(crate) fn clear_lead(in_play: i32, seeds_per_unit: i32) -> i32 {
    UNIT + in_play * UNIT / seeds_per_unit
}

#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        let rest = rest.iter().fold(0, |word, byte| word << 8 | u64::from(*byte));
        self.0 = words.iter().map(|word| u64::from_le_bytes(*word)).chain([rest]).fold(self.0, mix);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// A hash of the whole state.
#[inline]
pub(crate) fn key(game: &impl Hash) -> u64 {
    let mut hasher = KeyHasher::default();
    game.hash(&mut hasher);
    hasher.finish()
}
