//! The WebSocket that carries a player's events, and the live lobby.

use std::{future::pending, pin::pin, sync::Arc, time::Duration};

use axum::{
    extract::{Request, State},
    response::Response,
};
use tokio::{
    sync::watch,
    time::{Instant, sleep},
};
use tokio_tungstenite::tungstenite::Utf8Bytes;
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::{
            extract::read_object,
            limits::{FrameRate, Slot},
            socket::{Ending, Heard, LARGEST_FRAME, Socket, too_large, upgrade},
        },
    },
    services::{
        lobby::{EventStream, Pending},
        players::Identity,
    },
    wire::{Code, Notice, Problem, StreamCommand},
};

/// For `listen` or `watch_lobby` to succeed.
const HELLO_WAIT: Duration = Duration::from_secs(15);

/// Hear of challenges, games and turns, or watch the lobby. The frames are described in `asyncapi.json`.
#[utoipa::path(get, path = "/events/ws", tag = "lobby", responses((status = 101, description = "A WebSocket")))]
pub(in crate::api) async fn connect_to_events(State(app): State<App>, request: Request) -> Result<Response, Problem> {
    upgrade(app, request, |app, socket| {
        Box::new(Connection { rate: app.limits.frames(), app, socket, listener: None, lobby: None }).run()
    })
}

struct Connection {
    app: App,
    socket: Socket,
    rate: FrameRate,
    listener: Option<Listener>,
    lobby: Option<watch::Receiver<Option<Utf8Bytes>>>,
}

struct Listener {
    identity: Arc<Identity>,
    stream: EventStream,
    _slot: Slot<Uuid>,
}

async fn next_event(listener: &mut Option<Listener>) -> Option<Pending> {
    let Some(listener) = listener else { return pending().await };
    listener.stream.wait().await
}

async fn next_lobby(lobby: &mut Option<watch::Receiver<Option<Utf8Bytes>>>) -> Option<Utf8Bytes> {
    let Some(lobby) = lobby else { return pending().await };
    lobby.changed().await.ok()?;
    lobby.borrow_and_update().clone()
}

impl Connection {
    async fn run(mut self: Box<Self>) {
        let Err(ending) = self.converse().await;
        self.listener = None;
        let restarting = matches!(ending, Ending::Restarting).then_some(Notice::Restarting);
        let farewell = ending.problem().map(Notice::Error).or(restarting).as_ref().map(Notice::encode);
        Box::pin(self.socket.close(&self.app, &ending, farewell)).await;
    }

    async fn converse(&mut self) -> Result<std::convert::Infallible, Ending> {
        let mut stopping = pin!(self.app.stopping.clone().cancelled_owned());
        let mut timer = pin!(sleep(HELLO_WAIT.min(self.app.heartbeat)));
        loop {
            tokio::select! {
                () = &mut stopping => return Err(Ending::Restarting),
                event = next_event(&mut self.listener) => Box::pin(self.tell(event.ok_or(Ending::Slow)?)).await?,
                frame = next_lobby(&mut self.lobby) => self.socket.send(frame).await?,
                () = &mut timer => {
                    if self.listener.is_none() && self.lobby.is_none() {
                        return Err(Ending::Refused(Code::BadRequest.because("no listen or watch_lobby came in time")));
                    }
                    timer.as_mut().reset(Instant::now() + self.app.heartbeat);
                    self.confirm().await?;
                    self.socket.beat().await?;
                }
                heard = self.socket.hear() => match heard? {
                    Heard::Pong(_) => {}
                    Heard::Text(text) => Box::pin(self.answer(Some(&text))).await?,
                    Heard::Binary => Box::pin(self.answer(None)).await?,
                },
            }
        }
    }

    /// A token that has been revoked hears nothing more.
    async fn confirm(&mut self) -> Result<(), Ending> {
        let Some(listener) = &mut self.listener else { return Ok(()) };
        self.app.players.confirm(&mut listener.identity).await.map_err(Ending::Refused)
    }

    async fn tell(&mut self, event: Pending) -> Result<(), Ending> {
        self.confirm().await?;
        let Some(listener) = &mut self.listener else { return Ok(()) };
        let notices = listener.stream.look_into(event).await.map_err(|error| Ending::Refused(error.into()))?;
        self.socket.send(Vec::from_iter(notices.iter().map(Notice::encode))).await
    }

    async fn answer(&mut self, text: Option<&str>) -> Result<(), Ending> {
        self.rate.admit().map_err(Ending::Refused)?;
        let notices = self.carry_out(text).await.unwrap_or_else(|problem| vec![Notice::Error(problem)]);
        self.socket.send(Vec::from_iter(notices.iter().map(Notice::encode))).await
    }

    async fn carry_out(&mut self, text: Option<&str>) -> Result<Vec<Notice>, Problem> {
        let text = text.ok_or_else(|| Code::BadRequest.because("frames are JSON text, not binary"))?;
        if text.len() > LARGEST_FRAME {
            return Err(too_large());
        }
        match read_object(text.as_bytes())? {
            StreamCommand::Ping => Ok(vec![Notice::Pong]),
            StreamCommand::WatchLobby => {
                self.lobby = Some(self.app.lobby.watch());
                Ok(Vec::new())
            }
            StreamCommand::Listen { token, cursor } => {
                let identity = self.app.players.identify(&token).await?;
                self.app.limits.player_requests.admit(&identity.player.id)?;
                let slot = self.app.limits.player_sockets.admit(identity.player.id)?;
                let (stream, notices) = self.app.lobby.listen(identity.player.id, cursor.as_deref()).await?;
                self.listener = Some(Listener { identity, stream, _slot: slot });
                Ok(notices)
            }
        }
    }
}
