//! The [`Room`] type: joining or watching a room, reading its events and sending commands.

use std::{panic::AssertUnwindSafe, time::Duration};

use tokio::{sync::mpsc, time::timeout};
use uuid::Uuid;

use super::{
    Client, Error, Event,
    backoff::retry,
    driver::Driver,
    entrance::{Entrance, Joined},
    following::Following,
    link::{Link, MOST_WAITING, keep_connected},
};
use crate::{
    rules::{Game, Move, Seat, Setup},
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
    /// A room is unwind safe. The client's pool of connections isn't marked so, but a panic can't leave it half changed.
    client: AssertUnwindSafe<Client>,
    following: Following,
}

impl Client {
    /// Takes this player's seat in a room, or else the free one.
    pub async fn join(&self, room: Uuid) -> Result<Room, Error> {
        let token = self.token.as_deref().ok_or_else(|| Code::Unauthorized.because("joining a room needs a token"))?;
        self.enter(room, Entrance::join(self, room, token)).await
    }

    /// Follows a room without a seat. On a closed site the client needs a member's token.
    pub async fn watch(&self, room: Uuid) -> Result<Room, Error> {
        self.enter(room, Entrance::watch(self, room)).await
    }

    async fn enter(&self, id: Uuid, entrance: Entrance) -> Result<Room, Error> {
        let (socket, Joined { seat, setup }) = retry(self.patience, || entrance.enter()).await?;
        let (commands, command_receiver) = mpsc::channel(MOST_WAITING);
        let (link, events) = Link::new();
        tokio::spawn(keep_connected(Driver::new(entrance, seat, command_receiver, link), Box::new(socket)));
        let client = AssertUnwindSafe(self.clone());
        Ok(Room { id, seat, seen: None, commands, events, client, following: Following::new(setup) })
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

    /// The room's game, options and start. None from a server of 0.1.0, and for a game that this program doesn't know.
    pub fn setup(&self) -> Option<&Setup> {
        self.following.setup()
    }

    /// The next event. An error is final, as when the token was revoked. Safe to cancel in a `select!`.
    pub async fn next(&mut self) -> Result<Event, Error> {
        let event = self.events.recv().await.unwrap_or(Err(Error::Closed))?;
        match &event {
            Event::State(state) => {
                self.seen = Some(state.seq);
                self.following.advance(state);
            }
            // The database may have gone back, and reached the same position by other moves.
            Event::Reconnected(_) => self.following.forget(),
            _ => {}
        }
        Ok(event)
    }

    /// The game as it stands in `state`, with its rules and all that they remember of earlier moves.
    ///
    /// It holds your own secret choice, and never the other seat's. Its outcome is the board's, so a resignation
    /// doesn't show in it.
    ///
    /// The room plays each move that [`Room::next`] reports on a game of its own. Only the first call, and the first
    /// after a takeback or a reconnection, asks the server for the match. That gives None if the moves may have been
    /// taken back or lost since `state`: read on to the next state. It fails if this program doesn't know the game,
    /// an option or a move. Safe to cancel.
    ///
    #[doc = example_begins!()]
    /// use melonpit::{
    ///     client::{Event, NewRoom},
    ///     engine::{Bot, Level, Tables},
    ///     rules::{GameKind, Move, Seat, SeatMove, Setup},
    /// };
    ///
    /// let mut new = NewRoom::new(Setup::new(GameKind::Kalah).with_rule("pits", 4).with_rule("swap", "on"));
    /// new.seat = Some(Seat::First);
    /// new.moves = vec![SeatMove::new(Seat::First, Move::Sow(4))];
    /// let mut room = bea.join(ana.open_room(&new).await?.id).await?;
    /// let (state, game) = loop {
    ///     let Event::State(state) = room.next().await? else { continue };
    ///     let Some(game) = room.game(&state).await? else { continue };
    ///     break (state, game);
    /// };
    /// assert_eq!(game.position(), state.position);
    /// assert_eq!(game.check(Seat::Second, Move::Swap), Ok(()));
    ///
    /// let choice = Bot::new(Level::new(3)?, &Tables::none(), 7).choose(&game, Seat::Second, None);
    /// room.play(&state, choice.expect("seat 1 is to move"))?;
    #[doc = example_ends!()]
    pub async fn game(&mut self, state: &State) -> Result<Option<Game>, Error> {
        let Some(mut game) = self.following.game(&self.client, self.id, state).await? else { return Ok(None) };
        if let Some((seat, secret)) = self.seat.zip(state.secret) {
            game.play(seat, secret).map_err(|error| Error::Unexpected(format!("your secret choice: {error}")))?;
        }
        Ok(Some(game))
    }

    /// Plays a move in the position of `state`. It is played at most once, and in no other position.
    pub fn play(&self, state: &State, mv: Move) -> Result<(), Error> {
        self.play_text(state, &mv.to_string())
    }

    /// As [`Room::play`], for a move that this program doesn't know. [`Unknown::frame`](super::Unknown::frame) has it.
    pub fn play_text(&self, state: &State, mv: &str) -> Result<(), Error> {
        self.send(Command::Move { turn: state.turn.into(), mv: mv.to_owned() })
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
