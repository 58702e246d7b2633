//! The state that analysis, reviews and puzzles share.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use uuid::Uuid;

use super::{PuzzleId, cache::AnalysisCache};
use crate::{
    engine::{Analyst, Tables},
    rules::GameKind,
    services::{settings::Settings, table_builds::TableBuilds},
    store::Store,
    support::{
        metrics::Metrics,
        worker_pool::{WorkerPool, cores, too_busy},
    },
    wire::{Problem, Puzzle},
};

const MOST_WAITING: usize = 64;
/// How long a request waits for the engine before it is told to come back.
const LONGEST_WAIT: Duration = Duration::from_secs(25);

/// All who ask for one review wait for the same work.
pub(super) type PendingReview = Shared<BoxFuture<'static, Result<(), Problem>>>;

pub(crate) struct Analyses {
    pub(super) settings: Arc<Settings>,
    pub(super) store: Store,
    pub(super) tables: Tables,
    pub(super) table_builds: Arc<TableBuilds>,
    pub(super) recent_analyses: Arc<AnalysisCache>,
    pub(super) searches: Counter,
    /// Reviews take longer, so they queue apart.
    pub(super) for_positions: WorkerPool<Analyst>,
    pub(super) for_reviews: WorkerPool<Analyst>,
    pub(super) reviews_under_way: Mutex<HashMap<Uuid, PendingReview>>,
    pub(super) recent_puzzles: Arc<Mutex<HashMap<(GameKind, PuzzleId), Puzzle>>>,
}

pub(super) async fn in_time<T>(answer: impl Future<Output = Result<T, Problem>>) -> Result<T, Problem> {
    tokio::time::timeout(LONGEST_WAIT, answer).await.unwrap_or_else(|_| Err(too_busy()))
}

impl Analyses {
    pub(crate) fn start(
        settings: Arc<Settings>,
        store: Store,
        table_builds: Arc<TableBuilds>,
        metrics: &Metrics,
    ) -> std::io::Result<Arc<Analyses>> {
        let pool = |name| {
            let tables = table_builds.tables.clone();
            WorkerPool::start(name, (cores() / 4).clamp(1, 4), MOST_WAITING, move || Analyst::new(&tables))
        };
        Ok(Arc::new(Analyses {
            settings,
            store,
            for_positions: pool("analysis")?,
            for_reviews: pool("reviews")?,
            tables: table_builds.tables.clone(),
            table_builds,
            recent_analyses: Arc::default(),
            searches: metrics.analysis_searches.clone(),
            reviews_under_way: Mutex::default(),
            recent_puzzles: Arc::default(),
        }))
    }
}
