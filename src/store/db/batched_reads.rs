//! Reads by key that share a statement when they come together, as they do when everyone returns after a restart.

use std::{collections::HashMap, hash::Hash, mem::take, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::sql::{Row, Value, sql};
use crate::store::{Store, StoreError};

const KEYS_AT_ONCE: usize = 32;

type Answer = Result<Arc<[Row]>, Arc<StoreError>>;
type Askers = Vec<oneshot::Sender<Answer>>;

pub(in crate::store) struct Lookup<K> {
    /// The statement before and after its list of keys.
    statement: [&'static str; 2],
    key_of: fn(&Row) -> Result<K, StoreError>,
    waiting: Mutex<HashMap<K, Askers>>,
}

impl<K: Into<Value> + Clone + Eq + Hash + Send + Sync + 'static> Lookup<K> {
    pub(in crate::store) fn new(
        statement: [&'static str; 2],
        key_of: fn(&Row) -> Result<K, StoreError>,
    ) -> Arc<Lookup<K>> {
        Arc::new(Lookup { statement, key_of, waiting: Mutex::default() })
    }

    /// From a statement that begins after this call, so they are never older than it.
    pub(in crate::store) async fn rows(self: &Arc<Self>, store: &Store, key: K) -> Result<Arc<[Row]>, StoreError> {
        let (asker, answer) = oneshot::channel();
        let is_first = {
            let mut waiting = self.waiting.lock();
            let is_first = waiting.is_empty();
            waiting.entry(key).or_default().push(asker);
            is_first
        };
        if is_first {
            // A task of its own, so that one caller who hangs up fails nobody else.
            tokio::spawn(self.clone().answer_all(store.clone()));
        }
        answer.await.map_err(|_| StoreError::Silent)?.map_err(StoreError::Shared)
    }

    async fn answer_all(self: Arc<Self>, store: Store) {
        // Lets every task that is ready ask first. On a quiet server there is none.
        tokio::task::yield_now().await;
        let mut waiting = Vec::from_iter(take(&mut *self.waiting.lock()));
        while !waiting.is_empty() {
            let chunk = waiting.split_off(waiting.len().saturating_sub(KEYS_AT_ONCE));
            let keys = chunk.iter().map(|(key, _)| key.clone()).collect();
            match self.read(&store, keys).await {
                Ok(mut found) => {
                    for (key, askers) in chunk {
                        tell(askers, &Ok(found.remove(&key).unwrap_or_default().into()));
                    }
                }
                Err(error) => {
                    let askers = waiting.into_iter().chain(chunk).flat_map(|(_, askers)| askers);
                    return tell(askers.collect(), &Err(Arc::new(error)));
                }
            }
        }
    }

    async fn read(&self, store: &Store, mut keys: Vec<K>) -> Result<HashMap<K, Vec<Row>>, StoreError> {
        // Lists of only a few lengths, so that each is prepared once.
        keys.resize(keys.len().next_power_of_two(), keys[0].clone());
        let ([before, after], mut found) = (self.statement, HashMap::<K, Vec<Row>>::new());
        let query = sql(before).push_list(keys).push(after);
        for row in store.fetch(query).await? {
            found.entry((self.key_of)(&row)?).or_default().push(row);
        }
        Ok(found)
    }
}

fn tell(askers: Askers, answer: &Answer) {
    askers.into_iter().for_each(|asker| drop(asker.send(answer.clone())));
}
