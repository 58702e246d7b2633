//! The built-in bots, at their seats. They keep nothing about a room: whenever one waits for a bot, the log says so,
//! which is why they go on after a restart and on any node.

mod pace;
mod timing;
mod workers;

use std::{collections::HashSet, sync::Arc, time::Instant};

use parking_lot::Mutex;
use uuid::Uuid;

use self::{pace::Pace, timing::Urgency, workers::Workers};
use crate::{
    domain::room::Room,
    engine::Level,
    rules::{Game, Seat},
    services::{
        limits::Limits,
        rooms::{Observer, RoomChange, Rooms},
        table_builds::TableBuilds,
    },
    wire::{Code, Command, OfferKind, Problem},
};

/// A bot declines a draw in an even game until it has this many moves.
const LONG_GAME: usize = 40;

pub(crate) struct Bots(Arc<Shared>);

struct Shared {
    workers: Workers,
    table_builds: Arc<TableBuilds>,
    /// None while the limits are off.
    pace: Option<Pace>,
    under_way: Mutex<HashSet<BotJob>>,
}

/// One thing that a room waits for a bot to do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct BotJob {
    room: Uuid,
    seat: Seat,
    /// None for a built-in bot.
    opponent: Option<Uuid>,
    turn: u32,
    /// None for a move.
    offer: Option<OfferKind>,
}

impl Bots {
    pub(crate) fn start(table_builds: Arc<TableBuilds>, limits: &Limits) -> std::io::Result<Bots> {
        let pace = limits.is_on.then(Pace::new);
        let workers = Workers::start(&table_builds.tables)?;
        Ok(Bots(Arc::new(Shared { workers, table_builds, pace, under_way: Mutex::default() })))
    }
}

impl Observer for Bots {
    fn on_change(&self, rooms: &Rooms, room: &Room, change: RoomChange) {
        for seat in Seat::BOTH {
            let Some(level) = room.bot_in(seat).and_then(|level| Level::new(level).ok()) else { continue };
            let opponent = room.players[seat.other()].filter(|_| room.bot_in(seat.other()).is_none());
            let kinds = [OfferKind::Takeback, OfferKind::Draw, OfferKind::Rematch];
            let offer = kinds.into_iter().find(|kind| room.offerer(*kind) == Some(seat.other()));
            let job = BotJob { room: room.id, seat, opponent, turn: room.turn, offer };
            // The node that committed an event starts the next job. This node only cancels its job for the last move.
            if matches!(change, RoomChange::CaughtUp) {
                self.0.under_way.lock().remove(&BotJob { turn: room.turn.wrapping_sub(1), offer: None, ..job });
                continue;
            }
            if (offer.is_some() || room.waits_for(seat)) && self.0.under_way.lock().insert(job) {
                let input = BotInput {
                    game: room.game.without_secret(),
                    level,
                    is_long: offer.is_some() && room.moves().count() >= LONG_GAME,
                    urgency: Urgency {
                        asked_at: Instant::now(),
                        share: timing::share_of_clock(room, seat, rooms.now()),
                        owed_to_opponent: opponent.map(|_| self.0.others_for_same_opponent(job)),
                    },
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
    urgency: Urgency,
}

impl Shared {
    fn others_for_same_opponent(&self, job: BotJob) -> u32 {
        self.under_way.lock().iter().filter(|other| other.opponent == job.opponent && other.room != job.room).count()
            as u32
    }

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
        let BotJob { room, seat, opponent, turn, .. } = job;
        let BotInput { game, level, urgency, .. } = input;
        if level == Level::TOP {
            // It doesn't wait: until they come, it searches.
            self.table_builds.ask_for(&game);
        }
        if let (Some(pace), None) = (&self.pace, opponent) {
            tokio::time::sleep_until(pace.reserve(urgency).into()).await;
        }
        let bots = self.clone();
        // It may be cancelled while it waits.
        let is_wanted = move || bots.under_way.lock().contains(&job);
        let Some(mv) = self.workers.choose(game, seat, level, urgency, is_wanted).await? else { return Ok(()) };
        rooms.act(room, seat, &Command::Move { turn: turn.into(), mv: mv.to_string() }).await
    }

    /// A bot grants any takeback, any rematch that the limits allow, and a draw when it stands worse, or no better in a
    /// long game.
    async fn answer(&self, rooms: &Rooms, job: BotJob, kind: OfferKind, input: BotInput) -> Result<(), Problem> {
        let BotJob { room, seat, turn, .. } = job;
        let BotInput { game, level, is_long, urgency } = input;
        let most_for_a_draw = if is_long { 0.55 } else { 0.35 };
        let accepts = kind != OfferKind::Draw
            || self.workers.expected_score(game, seat, urgency.due(level)).await? <= most_for_a_draw;
        // An offer in a later position gets an answer of its own.
        let current = rooms.room(room).await?;
        let Some(bot) = current.players[seat].filter(|_| current.turn == turn) else { return Ok(()) };
        let acceptance = Command::Accept { kind };
        if accepts {
            match rooms.admit_command(room, bot, &acceptance).await {
                Ok(_locked) => return rooms.act(room, seat, &acceptance).await,
                Err(problem) if problem.code == Code::RateLimited => {}
                Err(problem) => return Err(problem),
            }
        }
        rooms.act(room, seat, &Command::Decline { kind }).await
    }
}
