//! The transposition table: bounds that searches have proved, shared by threads without a lock.
//!
//! An entry is one word, so it is never torn. Its bucket and its check together hold all of a board's index,
//! so one board is never taken for another.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memmap2::MmapMut;

use crate::engine::games::{kalah::board::Bounds, mancala::table_memory};

const WAYS: usize = 4;
type Bucket = [AtomicU64; WAYS];

const CHECK_BITS: u32 = 40;
const LEAST_BYTES: usize = 1 << 16;

/// What is known of a board. The default, all zeros in the table, is nothing.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) take: Bounds,
    /// The pit that proved the lower bound, if that is above 0.
    pub(super) pit: usize,
    /// The logarithm of the nodes that it cost: the cheapest entry of a bucket makes way.
    pub(super) work: u32,
}

impl Default for Entry {
    fn default() -> Entry {
        Entry::unpack(0)
    }
}

impl Entry {
    const MOST_WORK: u32 = 15;

    #[inline]
    fn unpack(word: u64) -> Entry {
        let take = Bounds { low: (word as u8).into(), high: (!(word >> 8) as u8).into() };
        Entry { take, pit: (word >> 16) as usize & 15, work: (word >> 20) as u32 & 15 }
    }

    #[inline]
    fn pack(self) -> u64 {
        let bounds = u64::from(self.take.low as u8) | u64::from(!(self.take.high as u8)) << 8;
        bounds | (self.pit as u64) << 16 | u64::from(self.work.min(Entry::MOST_WORK)) << 20
    }
}

pub(super) struct TranspositionTable {
    map: MmapMut,
    bucket_bits: u32,
}

impl TranspositionTable {
    pub(super) fn new(bytes: usize) -> TranspositionTable {
        let map = table_memory(bytes, LEAST_BYTES);
        TranspositionTable { bucket_bits: (map.len() / size_of::<Bucket>()).ilog2(), map }
    }

    pub(super) fn bytes(&self) -> usize {
        self.map.len()
    }

    pub(super) fn share(&mut self) -> SharedTable<'_> {
        // SAFETY: any bytes are valid atomics, and the borrow is exclusive.
        let (_, buckets, _) = unsafe { self.map.align_to_mut::<Bucket>() };
        SharedTable { buckets, spare_bits: self.bucket_bits.min(64 - CHECK_BITS).abs_diff(64 - CHECK_BITS) }
    }
}

/// The table, as the threads of one search share it.
#[derive(Clone, Copy)]
pub(super) struct SharedTable<'a> {
    buckets: &'a [Bucket],
    /// The high bits that an index must leave clear.
    spare_bits: u32,
}

impl SharedTable<'_> {
    /// Only boards with an index below this can be stored.
    pub(super) fn index_limit(&self) -> u64 {
        (u64::MAX >> self.spare_bits) - 1
    }

    pub(super) fn capacity(&self) -> u64 {
        (self.buckets.len() * WAYS) as u64
    }

    /// Multiplying by an odd number scatters the indices, and loses nothing of the low bits that they use.
    #[inline]
    pub(super) fn slot(&self, index: u64) -> Slot<'_> {
        let scattered = index.wrapping_mul(0x9e37_79b9_7f4a_7c15) << self.spare_bits;
        let bucket = scattered >> (64 - self.buckets.len().trailing_zeros());
        Slot { bucket: &self.buckets[bucket as usize], check: scattered >> self.spare_bits << (64 - CHECK_BITS) }
    }

    /// Makes every entry cheaper, so that those of old games don't hold their places for ever.
    pub(super) fn age(&self) {
        for word in self.buckets.as_flattened() {
            let old = word.load(Relaxed);
            let entry = Entry::unpack(old);
            word.store(old ^ entry.pack() ^ Entry { work: entry.work / 2, ..entry }.pack(), Relaxed);
        }
    }
}

/// Where one board's entry may be.
pub(super) struct Slot<'a> {
    pub(super) bucket: &'a Bucket,
    check: u64,
}

impl Slot<'_> {
    #[inline]
    fn holds(&self, word: u64) -> bool {
        (word ^ self.check) >> (64 - CHECK_BITS) == 0
    }

    #[inline]
    pub(super) fn get(&self) -> Entry {
        let words = self.bucket.iter().map(|word| word.load(Relaxed));
        Entry::unpack(words.rev().fold(0, |found, word| std::hint::select_unpredictable(self.holds(word), word, found)))
    }

    #[inline]
    pub(super) fn set(&self, entry: Entry) {
        let worth = |(way, word): (usize, &AtomicU64)| {
            let word = word.load(Relaxed);
            std::hint::select_unpredictable(self.holds(word), 0, Entry::unpack(word).work as usize + 1) * WAYS + way
        };
        let way = self.bucket.iter().enumerate().map(worth).fold(usize::MAX, usize::min) % WAYS;
        self.bucket[way].store(self.check | entry.pack(), Relaxed);
    }
}

/// Asks for a cache line that will soon be read.
#[inline]
pub(super) fn prefetch<T>(_target: &T) {
    // SAFETY: every x86-64 processor has this instruction, and it changes nothing.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_target).cast());
    }
}
