//! What is known of packed boards. An entry holds its whole board, so one board is never taken for another.

use memmap2::MmapMut;

use super::{board::Key, effort::Effort};
use crate::engine::{games::mancala::table_memory, search::mix};

const KEY: usize = size_of::<Key>();
const ENTRY: usize = 32;
/// Two entries, and one line of the processor's cache.
const BUCKET: usize = 2 * ENTRY;
const LEAST_BYTES: usize = 1 << 12;

// The bytes after the key. An entry of zeros says nothing.
/// The mover can take at least this many of the shells in play.
const LOW: usize = KEY;
/// The complement of the most that it can take.
const HIGH: usize = KEY + 1;
/// The logarithm of the nodes that the entry cost: the cheaper of a bucket makes way.
const WORK: usize = KEY + 2;
/// The need that the effort is for.
const NEED: usize = KEY + 3;
/// The two numbers of an unfinished search, as `f32`.
const EFFORT: usize = KEY + 4;

pub(super) struct TranspositionTable(MmapMut);

impl TranspositionTable {
    pub(super) fn new(bytes: usize) -> TranspositionTable {
        TranspositionTable(table_memory(bytes, LEAST_BYTES))
    }

    #[inline]
    fn bucket(&self, key: &Key) -> usize {
        let (words, rest) = key.as_chunks();
        let rest = u32::from_le_bytes(rest.try_into().expect("a key is two words and a half"));
        let hash = mix(mix(rest.into(), u64::from_le_bytes(words[0])), u64::from_le_bytes(words[1]));
        (hash as usize).wrapping_mul(BUCKET) & (self.0.len() - 1)
    }

    /// The effort that is left to settle whether the mover takes `need`, if that has been searched.
    #[inline]
    pub(super) fn get(&self, key: &Key, need: u8) -> Option<Effort> {
        let (entries, _) = self.0[self.bucket(key)..][..BUCKET].as_chunks::<ENTRY>();
        let entry = entries.iter().find(|entry| entry[..KEY] == *key)?;
        if entry[LOW] >= need {
            return Some(Effort::PROVED);
        } else if !entry[HIGH] < need {
            return Some(Effort::REFUTED);
        }
        let number = |at: usize| f32::from_le_bytes(entry[EFFORT..].as_chunks().0[at]) as u64;
        (entry[NEED] == need).then(|| Effort { prove: number(0), refute: number(1) })
    }

    #[inline]
    pub(super) fn set(&mut self, key: &Key, need: u8, effort: Effort, nodes: u64) {
        let bucket = self.bucket(key);
        let (entries, _) = self.0[bucket..][..BUCKET].as_chunks_mut::<ENTRY>();
        let way = entries.iter().position(|entry| entry[..KEY] == *key).unwrap_or_else(|| {
            let cheaper = usize::from(entries[1][WORK] < entries[0][WORK]);
            entries[cheaper] = [0; ENTRY];
            entries[cheaper][..KEY].copy_from_slice(key);
            cheaper
        });
        let entry = &mut entries[way];
        entry[WORK] = entry[WORK].max(1 + nodes.max(1).ilog2() as u8);
        match effort.answer() {
            Some(true) => entry[LOW] = entry[LOW].max(need),
            Some(false) => entry[HIGH] = entry[HIGH].max(!(need - 1)),
            None => {
                entry[NEED] = need;
                let numbers = [(effort.prove as f32).to_le_bytes(), (effort.refute as f32).to_le_bytes()];
                entry[EFFORT..].copy_from_slice(numbers.as_flattened());
            }
        }
    }
}
