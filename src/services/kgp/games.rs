//! All the games of one connection. The agent is asked for one move at a time, oldest first, and the others' clocks
//! stand meanwhile. The protocol would allow several requests at once, but the Java client thinks on only the first.

use std::{collections::VecDeque, future::poll_fn, task::Poll, time::Duration};

use rand::seq::IndexedRandom;
use tokio::time::Instant;
use uuid::Uuid;

use super::{
    Agents,
    channel::{Channel, SessionEnd, Transport},
    line::{Line, quoted},
    seat::{AgentSeat, Wanted},
};
use crate::{
    domain::room::MoveNote,
    rules::{Move, Outcome},
    support::time::Millis,
    wire::{ServerChoice, State},
};

/// Added to a wait, for the commits of the moves before it.
const WAIT_MARGIN: Duration = Duration::from_secs(2);
/// A tournament's game in which the opponent has taken this long keeps the agent from free play no longer.
const STALLED_AFTER: Duration = Duration::from_secs(10);

pub(super) struct Games<'a> {
    agents: &'a Agents,
    /// Where the games' pages are.
    site_url: String,
    seats: Vec<AgentSeat>,
    queue: VecDeque<Queued>,
    request: Option<Request>,
    /// The game of the last `state`.
    introduced: Option<Uuid>,
}

struct Queued {
    wanted: Wanted,
    /// Until when its wait costs the agent no time.
    excused_until: Instant,
}

/// A `state` that has had no `stop` yet.
pub(super) struct Request {
    id: u64,
    wanted: Wanted,
    deadline: Instant,
    /// The argument of the last `move`.
    pub choice: Option<String>,
    pub comment: Option<String>,
}

impl<'a> Games<'a> {
    pub fn new(agents: &'a Agents, site_url: String) -> Games<'a> {
        Games { agents, site_url, seats: Vec::new(), queue: VecDeque::new(), request: None, introduced: None }
    }

    pub fn is_empty(&self) -> bool {
        self.seats.is_empty()
    }

    pub fn seat(&self, room: Uuid) -> Option<&AgentSeat> {
        self.seats.iter().find(|seat| seat.room == room)
    }

    pub fn add(&mut self, seat: AgentSeat) {
        self.seats.push(seat);
    }

    pub fn leave(&mut self, is_left: impl Fn(&AgentSeat) -> bool) {
        self.seats.retain(|seat| !is_left(seat));
    }

    /// Whether a tournament has a game for the agent that is getting on.
    pub fn is_needed_by_tournament(&self) -> bool {
        let queued = self.queue.iter().map(|queued| &queued.wanted);
        let to_move = Vec::from_iter(queued.chain(self.request.as_ref().map(|request| &request.wanted)));
        self.seats.iter().filter(|seat| !seat.is_free_play).any(|seat| {
            seat.turn_since.elapsed() < STALLED_AFTER || to_move.iter().any(|wanted| wanted.room == seat.room)
        })
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.request.as_ref().map(|request| request.deadline)
    }

    /// The request that this line is about, unless it has had its `stop`.
    pub fn request_for(&mut self, line: &Line) -> Option<&mut Request> {
        self.request.as_mut().filter(|request| line.is_about(request.id))
    }

    /// Takes in the next state of any game, and gives the seat and the result if that ends it. A seat whose room has
    /// dropped the connection is left, to be taken again. Safe to cancel.
    pub async fn follow(&mut self) -> Option<(AgentSeat, Outcome)> {
        let (index, state): (usize, Option<Box<State>>) = poll_fn(|context| {
            for (index, seat) in self.seats.iter_mut().enumerate() {
                if let Poll::Ready(state) = seat.poll_state(context) {
                    return Poll::Ready((index, state));
                }
            }
            Poll::Pending
        })
        .await;
        match state {
            Some(state) if state.result.is_none() => {
                let wanted = self.seats[index].follow(&state);
                self.queue.extend(wanted.map(|wanted| Queued { wanted, excused_until: Instant::now() }));
                None
            }
            last => Some(self.seats.remove(index)).zip(last.and_then(|state| state.result)),
        }
    }

    /// Ends the request, and plays the agent's last move, or a random one if it gave none.
    pub async fn stop_and_move(&mut self, channel: &mut Channel<'_, impl Transport>) -> Result<(), SessionEnd> {
        let Some(Request { id, wanted, choice, comment, .. }) = self.request.take() else { return Ok(()) };
        channel.send(Some(id), "stop").await?;
        let (mv, by_server) = match choice {
            Some(pit) => (pit.parse().ok().map(Move::Sow).filter(|mv| wanted.legal.contains(mv)), None),
            None => (wanted.legal.choose(&mut rand::rng()).copied(), Some(ServerChoice::Late)),
        };
        self.play(&wanted, mv, MoveNote { by_server, comment }).await;
        Ok(())
    }

    /// A seat whose move can't be stored is left. It is taken again later, and the agent is asked again.
    async fn play(&mut self, wanted: &Wanted, mv: Option<Move>, note: MoveNote) {
        let Some(seat) = self.seat(wanted.room) else { return };
        if !seat.play(self.agents, wanted.turn, mv, note).await {
            self.leave(|seat| seat.room == wanted.room);
        }
    }

    /// Does whatever the last change to the games calls for.
    pub async fn proceed(&mut self, channel: &mut Channel<'_, impl Transport>) -> Result<(), SessionEnd> {
        // A game may have gone on without the agent, as when an organiser ends it.
        let seats = &self.seats;
        let stands =
            |wanted: &Wanted| seats.iter().any(|seat| seat.room == wanted.room && seat.turn == Some(wanted.turn));
        self.queue.retain(|queued| stands(&queued.wanted));
        if let Some(request) = self.request.take_if(|request| !stands(&request.wanted)) {
            channel.send(Some(request.id), "stop").await?;
        }
        while let Some(index) = self.queue.iter().position(|queued| queued.wanted.legal.len() == 1)
            && let Some(Queued { wanted, .. }) = self.queue.remove(index)
        {
            let note = MoveNote { by_server: Some(ServerChoice::Forced), comment: None };
            self.play(&wanted, Some(wanted.legal[0]), note).await;
        }
        if self.request.is_none()
            && let Some(Queued { wanted, .. }) = self.queue.pop_front()
        {
            self.ask(channel, wanted).await?;
        }
        self.excuse_waits().await;
        Ok(())
    }

    async fn ask(&mut self, channel: &mut Channel<'_, impl Transport>, wanted: Wanted) -> Result<(), SessionEnd> {
        let room = wanted.room;
        let mut options = Vec::new();
        if self.introduced.replace(room) != Some(room) {
            let opponent = self.seat(room).and_then(|seat| seat.opponent.as_ref());
            options.extend([
                format!("set game:id \"{room}\""),
                format!("set game:opponent {}", quoted(opponent.map_or("", |player| player.name.as_str()))),
                format!("set game:uri {}", quoted(&format!("{}/r/{room}", self.site_url))),
            ]);
        }
        options.extend(wanted.time_options());
        for option in options {
            channel.send(None, &option).await?;
        }
        let id = channel.send(None, &format!("state {}", wanted.board)).await?;
        let deadline = Instant::now() + wanted.thinking_time();
        self.request = Some(Request { id, wanted, deadline, choice: None, comment: None });
        Ok(())
    }

    /// Gives each queued move's seat the time that the moves before it may take. What fails is tried again.
    async fn excuse_waits(&mut self) {
        let Some(mut asked_by) = self.deadline() else { return };
        for Queued { wanted, excused_until } in &mut self.queue {
            if *excused_until < asked_by
                && let Some(seat) = self.seats.iter().find(|seat| seat.room == wanted.room).map(|seat| seat.seat)
            {
                let wait = asked_by + WAIT_MARGIN - *excused_until;
                if self.agents.rooms.excuse(wanted.room, seat, wanted.turn, wait.as_millis() as Millis).await.is_ok() {
                    *excused_until += wait;
                }
            }
            asked_by += wanted.thinking_time();
        }
    }
}
