//! Reads by key that share a statement when they come together, as they do when everyone returns after a restart.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::oneshot;
use uuid::Uuid;

use super::{
    error::StoreError,
    pools::Pools,
    row::Row,
    sql::{Sql, Value, sql},
};

const KEYS_PER_STATEMENT: usize = 32;

/// A `SELECT` of the rows whose key is in a list.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct BatchedQuery {
    /// Ends with `IN `.
    pub before_keys: &'static str,
    pub after_keys: &'static str,
    /// The selected column that holds each row's key.
    pub key_column: &'static str,
}

impl BatchedQuery {
    pub(crate) fn for_keys(&self, keys: impl IntoIterator<Item = impl Into<Value>>) -> Sql {
        sql(self.before_keys).push_list(keys).push(self.after_keys)
    }
}

/// All keys of one query are of one kind.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Id(Uuid),
    Bytes(Vec<u8>),
}

impl From<Key> for Value {
    fn from(key: Key) -> Value {
        match key {
            Key::Id(id) => id.into(),
            Key::Bytes(bytes) => bytes.into(),
        }
    }
}

type Answer = Result<Arc<[Row]>, Arc<StoreError>>;
type Callers = Vec<oneshot::Sender<Answer>>;

pub(crate) struct BatchedReads {
    pools: Pools,
    /// A query has an entry only while a task is about to run it.
    waiting: Mutex<HashMap<&'static BatchedQuery, HashMap<Key, Callers>>>,
}

impl BatchedReads {
    pub(super) fn new(pools: Pools) -> Arc<BatchedReads> {
        Arc::new(BatchedReads { pools, waiting: Mutex::default() })
    }

    /// The rows with this key. The statement begins after this call, so they are never stale.
    pub(crate) async fn fetch(
        self: &Arc<Self>,
        query: &'static BatchedQuery,
        key: Key,
    ) -> Result<Arc<[Row]>, StoreError> {
        let (caller, answer) = oneshot::channel();
        let is_first = {
            let mut waiting = self.waiting.lock();
            let batch = waiting.entry(query).or_default();
            let is_first = batch.is_empty();
            batch.entry(key).or_default().push(caller);
            is_first
        };
        if is_first {
            // A task of its own, so that one caller who hangs up fails nobody else.
            tokio::spawn(self.clone().run_batch(query));
        }
        answer.await.map_err(|_| StoreError::Timeout)?.map_err(StoreError::Batched)
    }

    async fn run_batch(self: Arc<Self>, query: &'static BatchedQuery) {
        // Lets every task that is ready join the batch. On a quiet server there is none.
        tokio::task::yield_now().await;
        let mut batch = Vec::from_iter(self.waiting.lock().remove(query).unwrap_or_default());
        let mut keys_to_read_alone = 0;
        while !batch.is_empty() {
            let size = if keys_to_read_alone > 0 { 1 } else { KEYS_PER_STATEMENT };
            keys_to_read_alone = usize::saturating_sub(keys_to_read_alone, 1);
            let chunk = batch.split_off(batch.len().saturating_sub(size));
            let keys = chunk.iter().map(|(key, _)| key.clone()).collect();
            match self.rows_by_key(query, keys).await {
                Ok(mut found) => {
                    for (key, callers) in chunk {
                        reply(callers, &Ok(found.remove(&key).unwrap_or_default().into()));
                    }
                }
                // Damage must fail only the keys that lead to it.
                Err(error) if error.is_damage() && chunk.len() > 1 => {
                    keys_to_read_alone = chunk.len();
                    batch.extend(chunk);
                }
                Err(error) if error.is_damage() => {
                    reply(chunk.into_iter().flat_map(|(_, callers)| callers).collect(), &Err(Arc::new(error)));
                }
                Err(error) => {
                    let failure = Err(Arc::new(error));
                    for (_, callers) in batch.into_iter().chain(chunk) {
                        reply(callers, &failure);
                    }
                    return;
                }
            }
        }
    }

    async fn rows_by_key(
        &self,
        query: &BatchedQuery,
        mut keys: Vec<Key>,
    ) -> Result<HashMap<Key, Vec<Row>>, StoreError> {
        let first_key = keys[0].clone();
        // Lists are padded to a few lengths, so that each statement is prepared once.
        keys.resize(keys.len().next_power_of_two(), first_key.clone());
        let mut found = HashMap::<Key, Vec<Row>>::new();
        for row in self.pools.fetch(query.for_keys(keys)).await? {
            let key = match first_key {
                Key::Id(_) => Key::Id(row.get(query.key_column)?),
                Key::Bytes(_) => Key::Bytes(row.get(query.key_column)?),
            };
            found.entry(key).or_default().push(row);
        }
        Ok(found)
    }
}

fn reply(callers: Callers, answer: &Answer) {
    for caller in callers {
        caller.send(answer.clone()).ok();
    }
}
