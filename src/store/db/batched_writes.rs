//! Group commit outside the journal: callers who wait for a transaction at the same time share it.

use std::{mem::take, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::{
    bulk::Bulk,
    error::{StoreError, database_is_down},
    pools::Pools,
};
use crate::wire::Problem;

pub(crate) struct BatchedWrites {
    pools: Pools,
    waiting: Mutex<Batch>,
}

#[derive(Default)]
struct Batch {
    /// One for each statement, with the rows of all callers.
    writes: Vec<Bulk>,
    callers: Vec<oneshot::Sender<()>>,
}

impl Batch {
    fn add(&mut self, write: Bulk) {
        match self.writes.iter_mut().find(|earlier| earlier.statement == write.statement) {
            Some(earlier) => earlier.values.extend(write.values),
            None => self.writes.push(write),
        }
    }
}

impl BatchedWrites {
    pub(super) fn new(pools: Pools) -> Arc<BatchedWrites> {
        Arc::new(BatchedWrites { pools, waiting: Mutex::default() })
    }

    /// Returns once these are committed. A batch fails as a whole, so give it only rows that break no constraint.
    pub(crate) async fn commit(self: &Arc<Self>, writes: impl IntoIterator<Item = Bulk>) -> Result<(), Problem> {
        let (caller, committed) = oneshot::channel();
        let is_first = {
            let mut batch = self.waiting.lock();
            for write in writes {
                batch.add(write);
            }
            batch.callers.push(caller);
            batch.callers.len() == 1
        };
        if is_first {
            // A task of its own, so that one caller who hangs up fails nobody else. `Problem::from` logs a failure.
            let this = self.clone();
            tokio::spawn(async move { this.run_batch().await.map_err(Problem::from) });
        }
        committed.await.map_err(|_| database_is_down())
    }

    async fn run_batch(&self) -> Result<(), StoreError> {
        let begun = self.pools.begin().await;
        // Taken even if that failed: dropping the batch is what tells its callers.
        let batch = take(&mut *self.waiting.lock());
        let mut tx = begun?;
        for write in batch.writes {
            tx.execute_bulk(write).await?;
        }
        tx.commit().await?;
        for caller in batch.callers {
            caller.send(()).ok();
        }
        Ok(())
    }
}
