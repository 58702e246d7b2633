//! The [`Room`] type: joining or watching a room, reading its events and sending commands.

use std::time::Duration;

use tokio::{sync::mpsc, time::timeout};
use uuid::Uuid;

use super::{
    Client, Error, Event,
    backoff::retry,
    driver::{Driver, MOST_WAITING},
    socket::Socket,
};
use crate::{
    rules::{Move, Seat},
    wire::{Code, Command, State},
};

/// A seat or a spectator's place in a room. A task keeps it connected until it is dropped or closed.
#[derive(Debug)]
pub struct Room {
    id: Uuid,
    seat: Option<Seat>,
    /// The `seq` of the last state that `next` gave.
    seen: Option<u32>,
    commands: mpsc::Sender<(Command, Option<u32>)>,
    events: mpsc::Receiver<Result<Event, Error>>,
}

impl Client {
    /// Takes this player's seat in a room, or else the free one.
    pub async fn join(&self, room: Uuid) -> Result<Room, Error> {
        let token = self.token.as_deref().ok_or_else(|| Code::Unauthorized.because("joining a room needs a token"))?;
        self.enter(room, Command::Join { token: token.to_owned() }).await
    }

    /// Follows a room without a seat. On a closed site the client needs a member's token.
    pub async fn watch(&self, room: Uuid) -> Result<Room, Error> {
        self.enter(room, Command::Watch).await
    }

    async fn enter(&self, id: Uuid, hello: Command) -> Result<Room, Error> {
        let (socket, seat) = retry(self.patience, || Socket::open(self, id, &hello)).await?;
        let (commands, command_receiver) = mpsc::channel(MOST_WAITING);
        let (event_sender, events) = mpsc::channel(MOST_WAITING);
        tokio::spawn(Driver::new(self.clone(), id, hello, seat, command_receiver, event_sender).run(Box::new(socket)));
        Ok(Room { id, seat, seen: None, commands, events })
    }
}

impl Room {
    /// The room's id, which is also its match's.
    pub fn id(&self) -> Uuid {
        self.id
    }

    /// None for a spectator.
    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// The next event. An error is final, as when the token was revoked. Safe to cancel in a `select!`.
    pub async fn next(&mut self) -> Result<Event, Error> {
        let event = self.events.recv().await.unwrap_or(Err(Error::Closed))?;
        if let Event::State(state) = &event {
            self.seen = Some(state.seq);
        }
        Ok(event)
    }

    /// Plays a move in the position of `state`. It is played at most once, and in no other position.
    pub fn play(&self, state: &State, mv: Move) -> Result<(), Error> {
        self.send(Command::Move { turn: state.turn.into(), mv: mv.to_string() })
    }

    /// Sends a command, and again after any fault until it is answered. The answer is an [`Event`].
    ///
    /// Only a move or a resignation is sent again once the room has changed. The room itself sends
    /// `join`, `watch` and `ping`, and ignores them here.
    pub fn send(&self, command: Command) -> Result<(), Error> {
        if matches!(command, Command::Join { .. } | Command::Watch | Command::Ping) {
            return Ok(());
        }
        self.commands.try_send((command, self.seen)).map_err(|error| match error {
            mpsc::error::TrySendError::Full(_) => Error::Backlog,
            mpsc::error::TrySendError::Closed(_) => Error::Closed,
        })
    }

    /// Leaves once every command has its answer. Fails if that takes longer than `patience`. The seat is kept.
    pub async fn close(self, patience: Duration) -> Result<(), Error> {
        let Room { commands, mut events, .. } = self;
        drop(commands);
        let drained = async {
            while let Some(event) = events.recv().await {
                if let Event::Refused(problem) = event? {
                    return Err(problem.into());
                }
            }
            Ok(())
        };
        timeout(patience, drained).await.map_err(|_| Error::Unreachable("a command is still unanswered".to_owned()))?
    }
}
