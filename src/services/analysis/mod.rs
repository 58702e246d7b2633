//! The engine's answers to people: analysis, stored reviews and puzzles.

mod gate;
mod puzzles;
mod reviews;

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
pub(crate) use puzzles::PuzzleId;
use uuid::Uuid;

use crate::{
    config::Policy,
    domain::replay::every_game,
    engine::{Analysis, Analyst, Tables},
    rules::GameKind,
    store::Store,
    support::worker_pool::{WorkerPool, cores, too_busy},
    wire::{Line, Problem, Puzzle},
};

const ANALYSIS_NODES: u64 = 600_000;
const ANALYSIS_TIME: Duration = Duration::from_millis(1500);
const MOST_WAITING: usize = 64;
/// How long a request waits for the engine before it is told to come back.
const LONGEST_WAIT: Duration = Duration::from_secs(25);

pub(crate) struct Analyses {
    policy: Policy,
    store: Store,
    /// Reviews take longer, so they queue apart.
    for_positions: WorkerPool<Analyst>,
    for_reviews: WorkerPool<Analyst>,
    reviews_under_way: Mutex<HashMap<Uuid, reviews::UnderWay>>,
    recent_puzzles: Mutex<HashMap<(GameKind, PuzzleId), Puzzle>>,
}

async fn in_time<T>(answer: impl Future<Output = Result<T, Problem>>) -> Result<T, Problem> {
    tokio::time::timeout(LONGEST_WAIT, answer).await.unwrap_or_else(|_| Err(too_busy()))
}

impl Analyses {
    pub(crate) fn start(policy: Policy, store: Store, tables: &Tables) -> std::io::Result<Arc<Analyses>> {
        let pool = |name| {
            let tables = tables.clone();
            WorkerPool::start(name, (cores() / 4).clamp(1, 4), MOST_WAITING, move || Analyst::new(&tables))
        };
        Ok(Arc::new(Analyses {
            policy,
            store,
            for_positions: pool("analysis")?,
            for_reviews: pool("reviews")?,
            reviews_under_way: Mutex::default(),
            recent_puzzles: Mutex::default(),
        }))
    }

    pub(crate) async fn analyse(&self, line: &Line, caller: Option<Uuid>) -> Result<Analysis, Problem> {
        self.admit(caller).await?;
        let game = every_game(&line.setup(), &line.moves)?.pop().expect("the start is always there");
        // The longer the queue, the less time each position gets.
        let time = ANALYSIS_TIME / (1 + self.for_positions.backlog() / 2);
        let analyse = move |analyst: &mut Analyst| analyst.analyse(&game, ANALYSIS_NODES, Instant::now() + time);
        in_time(self.for_positions.run(Instant::now(), analyse)).await
    }
}
