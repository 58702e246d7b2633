//! An async lock for each key. A key takes memory only while it is held or waited for.

use std::{collections::HashMap, hash::Hash, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::OwnedMutexGuard;

type Locks<K> = Arc<Mutex<HashMap<K, Entry>>>;

#[derive(Default)]
struct Entry {
    lock: Arc<tokio::sync::Mutex<()>>,
    /// The holder, and those who wait.
    users: usize,
}

pub(crate) struct KeyedLock<K>(Locks<K>);

impl<K> Default for KeyedLock<K> {
    fn default() -> KeyedLock<K> {
        KeyedLock(Locks::default())
    }
}

/// Holds its keys until it is dropped.
pub(crate) struct KeyGuard<K: Hash + Eq> {
    locks: Locks<K>,
    keys: Vec<K>,
    held: Vec<OwnedMutexGuard<()>>,
}

impl<K: Hash + Ord + Clone> KeyedLock<K> {
    /// Callers get each key in the order of their arrival.
    pub(crate) async fn lock(&self, mut keys: Vec<K>) -> KeyGuard<K> {
        // Callers that lock keys in the same order can't deadlock.
        keys.sort_unstable();
        keys.dedup();
        let mut guard = KeyGuard { locks: self.0.clone(), keys: Vec::new(), held: Vec::new() };
        for key in keys {
            let lock = guard.register(key);
            guard.held.push(lock.lock_owned().await);
        }
        guard
    }
}

impl<K: Hash + Eq + Clone> KeyGuard<K> {
    fn register(&mut self, key: K) -> Arc<tokio::sync::Mutex<()>> {
        self.keys.push(key.clone());
        let mut locks = self.locks.lock();
        let entry = locks.entry(key).or_default();
        entry.users += 1;
        entry.lock.clone()
    }
}

impl<K: Hash + Eq> Drop for KeyGuard<K> {
    fn drop(&mut self) {
        let mut locks = self.locks.lock();
        for key in &self.keys {
            match locks.get_mut(key) {
                Some(Entry { users: users @ 2.., .. }) => *users -= 1,
                _ => drop(locks.remove(key)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn only_the_same_key_waits_and_nothing_is_left_behind() {
        let locks = KeyedLock::default();
        let first = locks.lock(vec![2]).await;
        assert!(locks.lock(vec![3, 3]).now_or_never().is_some());
        assert!(locks.lock(vec![2, 1]).now_or_never().is_none());
        let mut waiting = Box::pin(locks.lock(vec![2]));
        assert!((&mut waiting).now_or_never().is_none());
        drop(first);
        let second = waiting.await;
        assert!(locks.lock(vec![2]).now_or_never().is_none());
        drop(second);
        assert!(locks.0.lock().is_empty());
    }
}
