//! Threads for the engine's work: few, at low priority, and behind a bounded queue, so that moves never wait for them.

use std::{
    collections::BTreeMap,
    num::NonZero,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use parking_lot::{Condvar, Mutex};
use tokio::sync::oneshot;

use crate::wire::{Code, Problem};

/// Far enough down to give way to the server, and not so far that a busy machine stops a bot from moving.
#[cfg(target_os = "linux")]
const NICENESS: i32 = 10;

type Job<WorkerState> = Box<dyn FnOnce(&mut WorkerState) + Send>;
/// Jobs are ordered by when they are due, then by their arrival.
type Place = (Instant, u64);

/// Each thread has a `WorkerState` of its own, which it keeps from job to job. Dropping the pool ends the threads.
pub(crate) struct WorkerPool<WorkerState> {
    shared: Arc<Shared<WorkerState>>,
    threads: usize,
    most_waiting: usize,
}

struct Shared<WorkerState> {
    queue: Mutex<Queue<WorkerState>>,
    has_work: Condvar,
}

struct Queue<WorkerState> {
    jobs: BTreeMap<Place, Job<WorkerState>>,
    arrivals: u64,
    is_closed: bool,
}

/// Takes its job out of the queue when it is dropped, unless the job has begun.
struct Queued<'a, WorkerState>(&'a Shared<WorkerState>, Place);

impl<WorkerState> Drop for Queued<'_, WorkerState> {
    fn drop(&mut self) {
        let job = self.0.queue.lock().jobs.remove(&self.1);
        // What the job holds is dropped with the queue unlocked.
        drop(job);
    }
}

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

pub(crate) fn too_busy() -> Problem {
    Problem::rate_limited("the engine is busy", Duration::from_secs(2))
}

impl<WorkerState: 'static> WorkerPool<WorkerState> {
    pub(crate) fn start(
        name: &str,
        threads: usize,
        most_waiting: usize,
        new_state: impl Fn() -> WorkerState + Clone + Send + 'static,
    ) -> std::io::Result<WorkerPool<WorkerState>> {
        let queue = Mutex::new(Queue { jobs: BTreeMap::new(), arrivals: 0, is_closed: false });
        let pool = WorkerPool { shared: Arc::new(Shared { queue, has_work: Condvar::new() }), threads, most_waiting };
        for _ in 0..threads {
            let shared = pool.shared.clone();
            let new_state = new_state.clone();
            thread::Builder::new().name(name.to_owned()).spawn(move || shared.work(new_state))?;
        }
        Ok(pool)
    }

    /// How many jobs wait, for each thread.
    pub(crate) fn backlog(&self) -> u32 {
        (self.shared.queue.lock().jobs.len() / self.threads) as u32
    }

    /// The job that is due first runs first. One that nobody waits for any more leaves the queue.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        due: Instant,
        job: impl FnOnce(&mut WorkerState) -> T + Send + 'static,
    ) -> Result<T, Problem> {
        let (reply, answer) = oneshot::channel();
        let job = move |state: &mut WorkerState| drop(reply.send(job(state)));
        let _queued = self.enqueue(due, Box::new(job))?;
        answer.await.map_err(|_| Code::Unavailable.because("the engine failed at this"))
    }

    fn enqueue(&self, due: Instant, job: Job<WorkerState>) -> Result<Queued<'_, WorkerState>, Problem> {
        let mut queue = self.shared.queue.lock();
        if queue.jobs.len() >= self.most_waiting {
            return Err(too_busy());
        }
        queue.arrivals += 1;
        let place = (due, queue.arrivals);
        queue.jobs.insert(place, job);
        self.shared.has_work.notify_one();
        Ok(Queued(&self.shared, place))
    }
}

impl<WorkerState> Drop for WorkerPool<WorkerState> {
    fn drop(&mut self) {
        self.shared.queue.lock().is_closed = true;
        self.shared.has_work.notify_all();
    }
}

/// Lets the server's own threads go before this one. Only Linux gives each thread a priority of its own.
pub(crate) fn lower_priority() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(NICENESS).ok();
}

impl<WorkerState> Shared<WorkerState> {
    fn work(&self, new_state: impl Fn() -> WorkerState) {
        lower_priority();
        let mut state = new_state();
        while let Some(job) = self.next_job() {
            if catch_unwind(AssertUnwindSafe(|| job(&mut state))).is_err() {
                state = new_state();
            }
        }
    }

    fn next_job(&self) -> Option<Job<WorkerState>> {
        let mut queue = self.queue.lock();
        self.has_work.wait_while(&mut queue, |queue| queue.jobs.is_empty() && !queue.is_closed);
        queue.jobs.pop_first().filter(|_| !queue.is_closed).map(|(_, job)| job)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn urgent_jobs_go_first_and_a_full_queue_refuses() {
        let pool = WorkerPool::start("test", 1, 2, Vec::new).unwrap();
        let now = Instant::now();
        let (release, gate) = std::sync::mpsc::channel();
        let (started, has_started) = oneshot::channel();
        let mut blocker = Box::pin(pool.run(now, move |_| (started.send(()), gate.recv())));
        assert!((&mut blocker).now_or_never().is_none());
        has_started.await.unwrap();

        let note = |name: &'static str, wait| {
            Box::pin(pool.run(now + Duration::from_secs(wait), move |done: &mut Vec<&str>| {
                done.push(name);
                done.clone()
            }))
        };
        let mut late = note("late", 9);
        let mut soon = note("soon", 1);
        assert!((&mut late).now_or_never().is_none() && (&mut soon).now_or_never().is_none());
        assert_eq!(note("extra", 0).await.unwrap_err().code, Code::RateLimited);
        drop(late);
        let mut later = note("later", 10);
        assert!((&mut later).now_or_never().is_none(), "a job that was given up still takes a place");
        release.send(()).unwrap();
        assert_eq!(later.await.unwrap(), ["soon", "later"]);
    }

    #[tokio::test]
    async fn a_panic_costs_only_its_own_job() {
        let pool = WorkerPool::start("test", 1, 2, || 7).unwrap();
        let failed = pool.run(Instant::now(), |state| assert_eq!(std::mem::take(state), 0)).await;
        assert_eq!(failed.unwrap_err().code, Code::Unavailable);
        assert_eq!(pool.run(Instant::now(), |state| *state).await, Ok(7));
    }
}
