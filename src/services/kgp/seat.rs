//! An agent's seat in one game, and the move that is wanted there.

use std::{
    sync::Arc,
    task::{Context, Poll, ready},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{sync::mpsc, time::Instant};
use uuid::Uuid;

use super::{Agents, line::board};
use crate::{
    domain::room::MoveNote,
    rules::{Move, Outcome, Position, Reason, Seat},
    services::rooms::{Connection, FrameSink},
    wire::{Code, Frame, Player, Problem, State},
};

/// To store one move. The agent's other games, and its commands, wait meanwhile.
const MOST_ATTEMPTS: u32 = 4;
const RETRY_AFTER: Duration = Duration::from_millis(500);

/// The frames that may wait for one agent.
const MOST_UNREAD: usize = 256;

/// None once the room has given up on the agent.
struct FrameQueue(Mutex<Option<mpsc::Sender<String>>>);

impl FrameSink for FrameQueue {
    fn deliver(&self, frames: &[&str]) -> bool {
        let mut sender = self.0.lock();
        sender.take_if(|sender| frames.iter().any(|&frame| sender.try_send(frame.to_owned()).is_err()));
        sender.is_some()
    }

    fn disconnect(&self) {
        self.0.lock().take();
    }
}

pub(super) struct AgentSeat {
    pub room: Uuid,
    pub seat: Seat,
    pub opponent: Option<Player>,
    pub is_free_play: bool,
    pub taken_at: Instant,
    /// The latest state's turn, and when it came.
    pub turn: Option<u32>,
    pub turn_since: Instant,
    connection: Connection,
    frames: mpsc::Receiver<String>,
    /// The most that any move may take.
    move_time: Duration,
}

/// A move that a game waits for.
pub(super) struct Wanted {
    pub room: Uuid,
    pub turn: u32,
    pub board: String,
    pub legal: Vec<Move>,
    /// The agent's clock, then its opponent's.
    clocks: [Duration; 2],
    move_time: Duration,
}

impl AgentSeat {
    pub async fn take(agents: &Agents, id: Uuid, player: &Player) -> Result<AgentSeat, Problem> {
        let room = agents.rooms.room(id).await?;
        let seat = room.seat_of(player.id).ok_or_else(|| Code::NotFound.because("the agent has no seat here"))?;
        let (sender, frames) = mpsc::channel(MOST_UNREAD);
        let mut connection = agents.rooms.connect(id, Arc::new(FrameQueue(Some(sender).into())));
        connection.join(player).await?;
        let opponent = agents.rooms.state(id, None).await?.players[seat.other()].take();
        let show_up = room.settings.show_up_s.map_or(Duration::MAX, |seconds| Duration::from_secs(seconds.into()));
        let now = Instant::now();
        Ok(AgentSeat {
            room: id,
            seat,
            opponent,
            is_free_play: room.settings.is_free_play(),
            taken_at: now,
            turn: None,
            turn_since: now,
            connection,
            frames,
            move_time: agents.move_time().min(show_up / 2),
        })
    }

    /// None if the room has dropped this connection.
    pub fn poll_state(&mut self, context: &mut Context) -> Poll<Option<Box<State>>> {
        while let Some(frame) = ready!(self.frames.poll_recv(context)) {
            if let Ok(Frame::State(state)) = serde_json::from_str(&frame) {
                return Poll::Ready(Some(state));
            }
        }
        Poll::Ready(None)
    }

    /// Gives the move that the state wants of the agent, once for each turn.
    pub fn follow(&mut self, state: &State) -> Option<Wanted> {
        if self.turn.replace(state.turn) == Some(state.turn) {
            return None;
        }
        self.turn_since = Instant::now();
        let Position::Mancala(position) = &state.position else { return None };
        let left = |seat: Seat| state.clocks_ms.map_or(Duration::MAX, |clocks| Duration::from_millis(clocks[seat]));
        state.to_move.contains(&self.seat).then(|| Wanted {
            room: self.room,
            turn: state.turn,
            board: board(position, self.seat),
            legal: state.legal[self.seat].clone(),
            clocks: [left(self.seat), left(self.seat.other())],
            move_time: self.move_time,
        })
    }

    /// None stands for an illegal move, which loses. False if the room can't store it for now.
    pub async fn play(&self, agents: &Agents, turn: u32, mv: Option<Move>, note: MoveNote) -> bool {
        for attempt in 0..MOST_ATTEMPTS {
            if attempt > 0 {
                tokio::time::sleep(RETRY_AFTER).await;
            }
            let done = match mv {
                Some(mv) => self.connection.play_noted(turn, mv, note.clone()).await,
                None => agents.rooms.end(self.room, Outcome::win(self.seat.other(), Reason::Forfeit)).await,
            };
            // Any other refusal means that the game has moved on, which its next state shows.
            if !done.is_err_and(|problem| problem.code == Code::Unavailable) {
                return true;
            }
        }
        false
    }
}

impl Wanted {
    /// Few agents heed a clock, so none gets more than half of what is left on one.
    pub fn thinking_time(&self) -> Duration {
        self.move_time.min(self.clocks[0] / 2)
    }

    /// The `time` group's `set` commands. The time is `relative` until the clock allows less than a whole move's.
    pub fn time_options(&self) -> [String; 3] {
        let (mode, [own, opponent]) = match self.thinking_time() < self.move_time {
            true => ("absolute", self.clocks),
            false => ("relative", self.clocks.map(|left| left.min(self.move_time))),
        };
        [
            // The Java client takes this word only in quotes.
            format!("set time:mode \"{mode}\""),
            format!("set time:clock {}", own.as_secs()),
            format!("set time:opclock {}", opponent.as_secs()),
        ]
    }
}
