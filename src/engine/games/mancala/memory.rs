use memmap2::MmapMut;

/// Zeros for a transposition table: the largest power of two within `bytes` that the system will give.
pub(crate) fn table_memory(bytes: usize, least_bytes: usize) -> MmapMut {
    let sizes = (least_bytes.ilog2()..=bytes.max(least_bytes).ilog2()).rev();
    let map = sizes.into_iter().find_map(|bits| MmapMut::map_anon(1 << bits).ok()).expect("out of memory");
    // Only a hint: it saves a page walk on nearly every probe.
    #[cfg(target_os = "linux")]
    map.advise(memmap2::Advice::HugePage).ok();
    map
}
