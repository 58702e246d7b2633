//! The threads on which the bots think. A search can't be interrupted, so long ones have threads of their own.

use std::{
    collections::HashMap,
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::time::timeout_at;

use super::timing::Urgency;
use crate::{
    engine::{Analyst, Bot, Level, Tables},
    rules::{Game, Move, Seat},
    support::worker_pool::{WorkerPool, cores},
    wire::Problem,
};

/// In each pool. Past this many, a room waits for the sweeper to wake it again.
const MOST_WAITING: usize = 4096;
const MOST_THREADS: usize = 8;
/// How hard a bot looks at a position before it answers an offer of a draw.
const DRAW_NODES: u64 = 20_000;
const DRAW_TIME: Duration = Duration::from_millis(200);

pub(super) struct Workers {
    /// The levels below the top, offers of a draw, and moves that can wait no longer for another pool.
    quick: WorkerPool<WorkerState>,
    top_against_people: WorkerPool<WorkerState>,
    top_against_bots: WorkerPool<WorkerState>,
}

struct WorkerState {
    analyst: Analyst,
    bots: HashMap<Level, Bot>,
}

impl WorkerState {
    fn bot(&mut self, level: Level) -> &mut Bot {
        self.bots.entry(level).or_insert_with(|| Bot::new(level, self.analyst.tables(), rand::random()))
    }
}

impl Workers {
    pub(super) fn start(tables: &Tables) -> std::io::Result<Workers> {
        let tables = tables.clone();
        let new_worker = move || WorkerState { analyst: Analyst::new(&tables), bots: HashMap::new() };
        let start = |name, threads: usize| {
            WorkerPool::start(name, threads.clamp(1, MOST_THREADS), MOST_WAITING, new_worker.clone())
        };
        Ok(Workers {
            quick: start("quick bots", cores() / 4)?,
            top_against_people: start("top bots", cores() - 1)?,
            top_against_bots: start("bots' games", cores() / 2)?,
        })
    }

    /// None if the move is no longer wanted when its turn comes.
    pub(super) async fn choose(
        &self,
        game: Game,
        seat: Seat,
        level: Level,
        urgency: Urgency,
        is_wanted: impl Fn() -> bool + Clone + Send + 'static,
    ) -> Result<Option<Move>, Problem> {
        let pool = match urgency.owed_to_opponent {
            _ if level < Level::TOP => &self.quick,
            Some(_) => &self.top_against_people,
            None => &self.top_against_bots,
        };
        let backlog = pool.backlog();
        // The first thread to take the game plays the move.
        let game = Arc::new(Mutex::new(Some(game)));
        let untaken = game.clone();
        let think = move |worker: &mut WorkerState| {
            let game = game.lock().take().filter(|_| is_wanted())?;
            worker.bot(level).choose(&game, seat, Some(urgency.time_to_think(level, backlog, Instant::now())))
        };
        let mut thought = pin!(pool.run(urgency.due(level), think.clone()));
        if let Ok(choice) = timeout_at(urgency.late_at().into(), &mut thought).await {
            return choice;
        }
        // Waiting for another game's long search would run this one's clock out.
        let is_waiting = level == Level::TOP && untaken.lock().is_some();
        if is_waiting && let Some(choice) = self.quick.run(urgency.late_at(), think).await? {
            return Ok(Some(choice));
        }
        thought.await
    }

    /// What the seat can expect to score, where a win is 1.
    pub(super) async fn expected_score(&self, game: Game, seat: Seat, due: Instant) -> Result<f64, Problem> {
        let analyse = move |worker: &mut WorkerState| {
            worker.analyst.analyse_until(&game, DRAW_NODES, Instant::now() + DRAW_TIME).value.for_seat(seat).score
        };
        self.quick.run(due, analyse).await
    }
}
