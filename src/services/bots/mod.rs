//! The built-in bots, at their seats. They keep nothing about a room: whenever one waits for a bot, the log says so,
//! which is why they go on after a restart and on any node.

mod tables;
mod timing;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
pub(crate) use tables::open_tables;
use uuid::Uuid;

use crate::{
    domain::room::Room,
    engine::{Analyst, Bot, Level, Tables},
    rules::{Game, Seat},
    services::rooms::{Observer, RoomChange, Rooms},
    support::worker_pool::{WorkerPool, cores},
    wire::{Command, OfferKind, Problem},
};

/// Past this many, a room waits for the sweeper to wake it again.
const MOST_WAITING: usize = 4096;
const MOST_THREADS: usize = 8;
/// How hard a bot looks at a position before it answers an offer of a draw.
const DRAW_NODES: u64 = 20_000;
const DRAW_TIME: Duration = Duration::from_millis(200);
/// A bot declines a draw in an even game until it has this many moves.
const LONG_GAME: usize = 40;

pub(crate) struct Bots(Arc<Shared>);

struct Shared {
    pool: WorkerPool<WorkerState>,
    under_way: Mutex<HashSet<BotJob>>,
}

struct WorkerState {
    analyst: Analyst,
    bots: HashMap<Level, Bot>,
}

/// One thing that a room waits for a bot to do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct BotJob {
    room: Uuid,
    seat: Seat,
    turn: u32,
    /// None for a move.
    offer: Option<OfferKind>,
}

impl Bots {
    pub(crate) fn start(tables: &Tables) -> std::io::Result<Bots> {
        let tables = tables.clone();
        let new_worker = move || WorkerState { analyst: Analyst::new(&tables), bots: HashMap::new() };
        // One core is always left to the server.
        let pool = WorkerPool::start("bots", (cores() - 1).clamp(1, MOST_THREADS), MOST_WAITING, new_worker)?;
        Ok(Bots(Arc::new(Shared { pool, under_way: Mutex::default() })))
    }
}

impl Observer for Bots {
    fn on_change(&self, rooms: &Rooms, room: &Room, change: RoomChange) {
        for seat in Seat::BOTH {
            let Some(level) = room.bot_in(seat).and_then(|level| Level::new(level).ok()) else { continue };
            // The node that committed an event starts the next job. This node only cancels its job for the last move.
            if matches!(change, RoomChange::CaughtUp) {
                let turn = room.turn.wrapping_sub(1);
                self.0.under_way.lock().remove(&BotJob { room: room.id, seat, turn, offer: None });
                continue;
            }
            let kinds = [OfferKind::Takeback, OfferKind::Draw, OfferKind::Rematch];
            let offer = kinds.into_iter().find(|kind| room.offerer(*kind) == Some(seat.other()));
            let job = BotJob { room: room.id, seat, turn: room.turn, offer };
            if (offer.is_some() || room.waits_for(seat)) && self.0.under_way.lock().insert(job) {
                let input = BotInput {
                    game: room.game.without_secret(),
                    level,
                    is_long: offer.is_some() && room.moves().count() >= LONG_GAME,
                    time: timing::share_of_clock(room, seat, rooms.now()),
                };
                tokio::spawn(self.0.clone().run(rooms.clone(), job, input));
            }
        }
    }
}

/// All that a bot may know of a room, which leaves out any secret choice.
struct BotInput {
    game: Game,
    level: Level,
    is_long: bool,
    /// What its clock can spare for this move, waiting included.
    time: Option<Duration>,
}

impl Shared {
    async fn run(self: Arc<Shared>, rooms: Rooms, job: BotJob, input: BotInput) {
        let outcome = match job.offer {
            Some(kind) => self.answer(&rooms, job, kind, input).await,
            None => self.play(&rooms, job, input).await,
        };
        self.under_way.lock().remove(&job);
        // Either the room has moved on, or it still waits and will be woken.
        if let Err(problem) = outcome {
            tracing::debug!(%problem, "a bot's command was refused");
        }
    }

    async fn play(self: &Arc<Shared>, rooms: &Rooms, job: BotJob, input: BotInput) -> Result<(), Problem> {
        let BotJob { room, seat, turn, .. } = job;
        let BotInput { game, level, time, .. } = input;
        let bots = self.clone();
        let plan = timing::Plan::new(level, time, self.pool.backlog(), Instant::now());
        let think = move |worker: &mut WorkerState| {
            // It may have been cancelled while it waited.
            bots.under_way.lock().get(&job)?;
            let bot =
                worker.bots.entry(level).or_insert_with(|| Bot::new(level, worker.analyst.tables(), rand::random()));
            bot.choose(&game, seat, Some(plan.time_at(Instant::now())))
        };
        let Some(mv) = self.pool.run(plan.due, think).await? else { return Ok(()) };
        rooms.act(room, seat, &Command::Move { turn: turn.into(), mv: mv.to_string() }).await
    }

    /// A bot grants any takeback and rematch, and a draw when it stands worse, or no better in a long game.
    async fn answer(&self, rooms: &Rooms, job: BotJob, kind: OfferKind, input: BotInput) -> Result<(), Problem> {
        let wants_draw = move |worker: &mut WorkerState| {
            let value = worker.analyst.analyse(&input.game, DRAW_NODES, Instant::now() + DRAW_TIME).value;
            value.for_seat(job.seat).score <= if input.is_long { 0.55 } else { 0.35 }
        };
        let accepts = kind != OfferKind::Draw || self.pool.run(Instant::now(), wants_draw).await?;
        // An offer in a later position gets an answer of its own.
        if rooms.room(job.room).await?.turn != job.turn {
            return Ok(());
        }
        let answer = if accepts { Command::Accept { kind } } else { Command::Decline { kind } };
        rooms.act(job.room, job.seat, &answer).await
    }
}
