use std::sync::atomic::AtomicU8;

/// Lets threads write to scattered entries.
pub(super) fn as_atomic(entries: &mut [u8]) -> &[AtomicU8] {
    // SAFETY: the two types have one layout, and the borrow is exclusive.
    unsafe { &*(std::ptr::from_mut(entries) as *const [AtomicU8]) }
}
