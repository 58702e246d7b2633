//! One game, and the move that is wanted in it.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use rand::seq::IndexedRandom;
use tokio::{sync::mpsc, time::Instant};
use uuid::Uuid;

use super::Agents;
use crate::{
    rules::{Move, Outcome, Reason, Seat},
    services::rooms::{Connection, FrameSink},
    wire::{Code, Command, Frame, Player, Problem, State},
};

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

/// An agent's seat in a room.
pub(super) struct AgentSeat {
    pub room: Uuid,
    pub seat: Seat,
    pub is_free_play: bool,
    connection: Connection,
    frames: mpsc::Receiver<String>,
    /// The most that any move may take.
    move_time: Duration,
    /// The last turn that the agent was asked about.
    asked: Option<u32>,
}

/// A `state` that has had no `stop` yet.
pub(super) struct Request {
    pub id: u64,
    pub deadline: Instant,
    /// The argument of the last `move`.
    pub choice: Option<String>,
    turn: u32,
    legal: Vec<Move>,
}

impl AgentSeat {
    /// Takes the agent's seat, and says whom it faces.
    pub async fn take(agents: &Agents, id: Uuid, player: &Player) -> Result<(AgentSeat, Option<Player>), Problem> {
        let room = agents.rooms.room(id).await?;
        let seat = room.seat_of(player.id).ok_or_else(|| Code::Forbidden.because("the agent has no seat here"))?;
        let (sender, frames) = mpsc::channel(MOST_UNREAD);
        let mut connection = agents.rooms.connect(id, Arc::new(FrameQueue(Some(sender).into())));
        connection.join(player).await?;
        let opponent = agents.rooms.state(id, None).await?.players[seat.other()].take();
        let show_up = room.settings.show_up_s.map_or(Duration::MAX, |seconds| Duration::from_secs(seconds.into()));
        let is_free_play = room.settings.tournament.is_none();
        let move_time = agents.move_time().min(show_up / 2);
        Ok((AgentSeat { room: id, seat, is_free_play, connection, frames, move_time, asked: None }, opponent))
    }

    /// None if the room has dropped this connection. Safe to cancel.
    pub async fn next_state(&mut self) -> Option<Box<State>> {
        loop {
            if let Ok(Frame::State(state)) = serde_json::from_str(&self.frames.recv().await?) {
                return Some(state);
            }
        }
    }

    /// Whether the state wants a move that the agent has not been asked for.
    pub fn wants_move(&self, state: &State) -> bool {
        state.to_move.contains(&self.seat) && self.asked != Some(state.turn)
    }

    /// An agent can't see a clock, so it never gets more than half of what is left on one.
    pub fn request(&mut self, id: u64, state: &State) -> Request {
        let left = state.clocks_ms.map_or(Duration::MAX, |clocks| Duration::from_millis(clocks[self.seat]));
        let deadline = Instant::now() + self.move_time.min(left / 2);
        let legal = state.legal[self.seat].clone();
        self.asked = Some(state.turn);
        Request { id, deadline, choice: None, turn: state.turn, legal }
    }

    /// Plays the agent's last move, or a random one if it gave none. An illegal one loses.
    pub async fn play_choice(&self, agents: &Agents, request: Request) {
        let chosen = match request.choice {
            Some(pit) => pit.parse().ok().map(Move::Sow).filter(|mv| request.legal.contains(mv)),
            None => request.legal.choose(&mut rand::rng()).copied(),
        };
        let command = chosen.map(|mv| Command::Move { turn: request.turn.into(), mv: mv.to_string() });
        loop {
            let done = match &command {
                Some(command) => self.connection.act(command).await.map(drop),
                None => agents.rooms.end(self.room, Outcome::win(self.seat.other(), Reason::Forfeit)).await,
            };
            // Any other refusal means that the game has moved on, which its next state shows.
            if !done.is_err_and(|problem| problem.code == Code::Unavailable) {
                return;
            }
            tokio::time::sleep(RETRY_AFTER).await;
        }
    }
}

impl Request {
    /// False once the game has gone on without it, as when an organiser ends it.
    pub fn stands_in(&self, state: &State) -> bool {
        state.turn == self.turn && state.result.is_none()
    }
}
