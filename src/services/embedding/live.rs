//! A live embedded board. It watches its room as a spectator, and none of the room's frames reaches its socket as it is.

use std::sync::Arc;

use tokio::{runtime::Handle, sync::mpsc};
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::{Embedding, not_started, seats, site_is_closed};
use crate::{
    domain::room::RoomSettings,
    services::rooms::FrameSink,
    wire::{Code, EmbedFrame, EmbeddedBoard, Frame, Player, Problem, State},
};

/// The room's frames that may wait for one board. Past that it is disconnected, and connects again.
const QUEUE: usize = 256;

/// What the room takes for the socket.
struct Relay {
    frames: mpsc::Sender<String>,
    socket: Arc<dyn FrameSink>,
}

impl FrameSink for Relay {
    fn deliver(&self, frames: &[&str]) -> bool {
        for &frame in frames {
            match self.frames.try_send(frame.to_owned()) {
                Ok(()) => {}
                // The board has had its last frame, and its socket is closing in order.
                Err(mpsc::error::TrySendError::Closed(_)) => return false,
                Err(mpsc::error::TrySendError::Full(_)) => {
                    self.disconnect();
                    return false;
                }
            }
        }
        true
    }

    fn disconnect(&self) {
        self.socket.disconnect();
    }

    fn close_for_rewind(&self) {
        self.socket.close_for_rewind();
    }
}

struct LiveBoard {
    embedding: Arc<Embedding>,
    /// The server's own runtime, which has the database's connections.
    runtime: Handle,
    room: Uuid,
    settings: Arc<RoomSettings>,
    socket: Arc<dyn FrameSink>,
    /// The players that `names` were read for. None until the game has started.
    players: Option<[Option<Player>; 2]>,
    names: [Option<String>; 2],
}

fn failed() -> Problem {
    Code::Unavailable.because("the board can't be followed just now")
}

impl Embedding {
    /// Writes the room's board to the socket, until the game is over or may no longer be shown.
    pub(crate) async fn follow(self: &Arc<Self>, room: Uuid, socket: Arc<dyn FrameSink>) -> Result<(), Problem> {
        self.check_site_is_open()?;
        let (frames, queue) = mpsc::channel(QUEUE);
        let mut connection = self.rooms.connect(room, Arc::new(Relay { frames, socket: socket.clone() }));
        let settings = self.rooms.room(room).await?.settings;
        connection.watch().await?;
        let board = LiveBoard {
            embedding: self.clone(),
            runtime: Handle::current(),
            room,
            settings,
            socket,
            players: None,
            names: [None, None],
        };
        let writer = AbortOnDropHandle::new(self.thread.runtime().spawn(board.keep_showing(queue)));
        tokio::select! {
            () = self.settings.wait_until(|settings| settings.members_only) => Err(site_is_closed()),
            outcome = writer => outcome.map_err(|_| failed())?,
        }
    }
}

impl LiveBoard {
    async fn keep_showing(mut self, mut queue: mpsc::Receiver<String>) -> Result<(), Problem> {
        while let Some(frame) = queue.recv().await {
            match serde_json::from_str::<Frame>(&frame).map_err(|_| failed())? {
                Frame::State(state) => {
                    let is_over = state.result.is_some();
                    self.show(*state).await?;
                    if is_over {
                        return Ok(());
                    }
                }
                Frame::Players { players, .. } if self.players.is_some() => {
                    self.read_names(*players).await?;
                    self.send(&EmbedFrame::Names { names: self.names.clone() });
                }
                _ => {}
            }
        }
        Err(failed())
    }

    async fn show(&mut self, state: State) -> Result<(), Problem> {
        let State { players, turn, ply, position, to_move, last, steps, result, clocks_ms, allowance_ms, .. } = state;
        if players.contains(&None) && self.settings.imported.is_none() {
            if result.is_some() {
                return Err(not_started(true));
            }
            self.send(&EmbedFrame::Waiting);
            return Ok(());
        }
        // A game that is taken down while it is played comes to an end.
        if result.is_some() || self.players.as_ref() != Some(&players) {
            self.read_names(players).await?;
        }
        let game = self.settings.setup.game;
        let names = self.names.clone();
        let board =
            EmbeddedBoard { game, names, turn, ply, position, to_move, last, steps, result, clocks_ms, allowance_ms };
        self.send(&EmbedFrame::Board(Box::new(board)));
        Ok(())
    }

    /// Refuses a game that has been taken down.
    async fn read_names(&mut self, players: [Option<Player>; 2]) -> Result<(), Problem> {
        let embedding = self.embedding.clone();
        let room = self.room;
        let ids = seats(&players);
        let read = self.runtime.spawn(async move {
            embedding.check_not_taken_down(room).await?;
            embedding.store.public_names(ids).await.map_err(Problem::from)
        });
        self.names = read.await.map_err(|_| failed())??;
        self.players = Some(players);
        Ok(())
    }

    fn send(&self, frame: &EmbedFrame) {
        self.socket.deliver(&[&frame.encode()]);
    }
}
