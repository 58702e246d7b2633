//! Heavy reads take turns, so that they leave connections and processor time to the games.
//!
//! A turn is one page of work. It waits in three queues, each first come, first served: its reader's, its address's and
//! the node's. Only the head of one queue waits in the next, so a reader with 300 exports counts as one.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::{FutureExt, future::BoxFuture};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, oneshot},
    time::timeout,
};
use uuid::Uuid;

use super::{
    keyed_lock::{KeyGuard, KeyedLock},
    net::Address,
    worker_pool::WorkerPool,
};
use crate::wire::{Code, Problem};

/// Below the size of either database's pool, so that ordinary reads never queue behind heavy ones.
const TURNS_AT_ONCE: usize = 2;
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// Whom a read is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Reader {
    address: Address,
    pub player: Option<Uuid>,
    is_bulk: bool,
}

impl Reader {
    pub(crate) fn new(address: Address, player: Option<Uuid>) -> Reader {
        Reader { address, player, is_bulk: false }
    }

    /// A reader's exports and imports have a queue of their own, and so don't hold up the pages that they open meanwhile.
    pub(crate) fn in_bulk(self) -> Reader {
        Reader { is_bulk: true, ..self }
    }
}

pub(crate) struct HeavyReads {
    readers: KeyedLock<Reader>,
    addresses: KeyedLock<Address>,
    turns: Arc<Semaphore>,
    workers: WorkerPool<()>,
}

type Turn = (KeyGuard<Reader>, KeyGuard<Address>, OwnedSemaphorePermit);

fn read_failed() -> Problem {
    Code::Unavailable.because("the read failed")
}

impl HeavyReads {
    pub(crate) fn start() -> std::io::Result<Arc<HeavyReads>> {
        Ok(Arc::new(HeavyReads {
            readers: KeyedLock::default(),
            addresses: KeyedLock::default(),
            turns: Arc::new(Semaphore::new(TURNS_AT_ONCE)),
            workers: WorkerPool::start("heavy reads", TURNS_AT_ONCE, TURNS_AT_ONCE, || ())?,
        }))
    }

    /// Runs `read` in the reader's next turn. It has a task of its own, so a caller who is no longer polled, such as
    /// the answer to a slow client, holds no turn. A caller who leaves gives up their place.
    pub(crate) fn in_turn<T: Send + 'static>(
        self: &Arc<Self>,
        reader: Reader,
        read: impl Future<Output = Result<T, Problem>> + Send + 'static,
    ) -> impl Future<Output = Result<T, Problem>> {
        let (reply, answer) = oneshot::channel();
        let turn = self.clone().run_in_turn(reader, read.map(|outcome| drop(reply.send(outcome))).boxed());
        async {
            turn.await?;
            answer.await.map_err(|_| read_failed())?
        }
    }

    /// Not generic, so that it is compiled once.
    async fn run_in_turn(self: Arc<Self>, reader: Reader, read: BoxFuture<'static, ()>) -> Result<(), Problem> {
        let (mut reply, answer) = oneshot::channel();
        tokio::spawn(async move {
            let turn = tokio::select! {
                turn = timeout(LONGEST_WAIT, self.wait_for_turn(reader)) => turn,
                () = reply.closed() => return,
            };
            // A read that has begun goes on, since its statement would keep its connection anyway.
            let outcome = match turn {
                Ok(_turn) => read.map(Ok).await,
                Err(_) => Err(Problem::rate_limited("too many heavy reads are waiting", Duration::from_secs(10))),
            };
            reply.send(outcome).ok();
        });
        answer.await.map_err(|_| read_failed())?
    }

    /// A turn that reads nothing.
    pub(crate) async fn compute_in_turn<T: Send + 'static>(
        self: &Arc<Self>,
        reader: Reader,
        job: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let reads = self.clone();
        self.in_turn(reader, async move { reads.compute(job).await? }).await
    }

    async fn wait_for_turn(&self, reader: Reader) -> Turn {
        let first_of_reader = self.readers.lock(vec![reader]).await;
        let first_of_address = self.addresses.lock(vec![reader.address]).await;
        let permit = self.turns.clone().acquire_owned().await.expect("the semaphore is never closed");
        (first_of_reader, first_of_address, permit)
    }

    /// Runs a job on a thread of low priority, which carries no moves. Only for a read that has its turn.
    pub(crate) async fn compute<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Problem> {
        self.workers.run(Instant::now(), |()| job()).await
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;
    use parking_lot::Mutex;

    use super::*;

    fn reader(address: u8, player: u128) -> Reader {
        Reader::new(Address::of([127, 0, 0, address].into()), Some(Uuid::from_u128(player)))
    }

    /// The place in which the last of these readers is served, when all ask at once.
    async fn place_of_last(readers: Vec<Reader>) -> usize {
        let reads = HeavyReads::start().unwrap();
        let served = Arc::new(Mutex::new(Vec::new()));
        let all_turns = reads.turns.acquire_many(TURNS_AT_ONCE as u32).await.unwrap();
        let ask = |(index, reader): (usize, &Reader)| {
            let served = served.clone();
            reads.in_turn(*reader, async move {
                served.lock().push(index);
                Ok(())
            })
        };
        let mut asked = Box::pin(join_all(readers.iter().enumerate().map(ask)));
        assert!(timeout(Duration::from_millis(50), &mut asked).await.is_err());
        drop(all_turns);
        asked.await;
        served.lock().iter().position(|index| *index == readers.len() - 1).unwrap()
    }

    #[tokio::test]
    async fn many_reads_of_one_player_or_address_count_as_one() {
        let one_player = vec![reader(1, 1); 20];
        assert!(place_of_last([one_player, vec![reader(1, 2)]].concat()).await <= 1);
        let one_address = Vec::from_iter((0..20).map(|player| reader(1, player)));
        assert!(place_of_last([one_address, vec![reader(2, 99)]].concat()).await <= 1);
    }

    #[tokio::test]
    async fn a_caller_who_is_no_longer_polled_holds_no_turn() {
        let reads = HeavyReads::start().unwrap();
        let mut stalled = Box::pin(reads.in_turn(reader(1, 1), async { Ok(1) }));
        assert!((&mut stalled).now_or_never().is_none());
        let next = timeout(Duration::from_secs(60), reads.in_turn(reader(1, 1), async { Ok(2) }));
        assert_eq!(next.await.unwrap(), Ok(2));
    }
}
