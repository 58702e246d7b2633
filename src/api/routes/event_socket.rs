//! The WebSocket that carries a player's events, and the live lobby.

use std::{future::pending, pin::pin, sync::Arc};

use axum::{
    Extension,
    extract::{Request, State},
    response::Response,
};
use tokio::time::{Instant, sleep};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::socket::{Channel, CloseReason, FIRST_FRAME_WAIT, Incoming, parse_frame, upgrade},
    },
    services::{
        lobby::{EventStream, PendingUpdate, Watching, needs_inbox},
        players::{Access, Identity, ShownToken},
    },
    support::limiter::{FrameRate, Slot},
    wire::{Code, Notice, Problem, Scope, StreamCommand},
};

/// Hear of challenges, games and turns, or watch the lobby. The frames are described in `asyncapi.json`.
#[utoipa::path(get, path = "/events/ws", tag = "lobby", responses((status = 101, description = "A WebSocket")))]
pub(super) async fn connect_to_events(
    State(app): State<App>,
    Extension(upgrade_token): Extension<ShownToken>,
    request: Request,
) -> Result<Response, Problem> {
    upgrade(app, request, move |app, socket| serve_events(app, socket, upgrade_token))
}

pub(super) fn serve_events<C: Channel>(
    app: App,
    socket: C,
    upgrade_token: ShownToken,
) -> impl Future<Output = ()> + Send {
    let rate = app.limits.frames();
    let lobby_access = Access::default();
    Box::new(EventSocket { app, socket, rate, upgrade_token, listener: None, lobby: None, lobby_access }).run()
}

struct EventSocket<C> {
    app: App,
    socket: C,
    rate: FrameRate,
    upgrade_token: ShownToken,
    listener: Option<Listener>,
    lobby: Option<Watching>,
    lobby_access: Access,
}

struct Listener {
    identity: Arc<Identity>,
    stream: EventStream,
    _slot: Slot<Uuid>,
}

async fn next_event(listener: &mut Option<Listener>) -> Option<PendingUpdate> {
    let Some(listener) = listener else { return pending().await };
    listener.stream.wait().await
}

async fn identity_changed(identity: Option<Arc<Identity>>) {
    let Some(identity) = identity else { return pending().await };
    identity.changed().await;
}

impl<C: Channel> EventSocket<C> {
    async fn run(mut self: Box<Self>) {
        let Err(close_reason) = self.serve().await;
        self.listener = None;
        self.lobby = None;
        let restarting = matches!(close_reason, CloseReason::Restarting).then_some(Notice::Restarting);
        let last_frame = close_reason.problem().map(Notice::Error).or(restarting).as_ref().map(Notice::encode);
        Box::pin(self.socket.close(&self.app, &close_reason, last_frame)).await;
    }

    async fn serve(&mut self) -> Result<std::convert::Infallible, CloseReason> {
        let mut stopping = pin!(self.app.stopping.clone().cancelled_owned());
        let mut timer = pin!(sleep(FIRST_FRAME_WAIT.min(self.app.heartbeat)));
        loop {
            let identity = self.listener.as_ref().map(|listener| listener.identity.clone());
            tokio::select! {
                () = &mut stopping => return Err(CloseReason::Restarting),
                event = next_event(&mut self.listener) => Box::pin(self.send_notices(event.ok_or(CloseReason::Slow)?)).await?,
                () = identity_changed(identity) => Box::pin(self.confirm()).await?,
                refusal = self.lobby_access.ended() => return Err(CloseReason::Refused(refusal)),
                () = &mut timer => {
                    if self.listener.is_none() && self.lobby.is_none() {
                        return Err(CloseReason::Refused(Code::BadRequest.because("no listen or watch_lobby came in time")));
                    }
                    timer.as_mut().reset(Instant::now() + self.app.heartbeat);
                    self.socket.heartbeat().await?;
                }
                incoming = self.socket.receive() => match incoming? {
                    Incoming::Pong(_) => {}
                    Incoming::Text(text) => Box::pin(self.answer(Some(&text))).await?,
                    Incoming::Binary => Box::pin(self.answer(None)).await?,
                },
            }
        }
    }

    /// A token that has been revoked hears nothing more, and a player who has been renamed is told.
    async fn confirm(&mut self) -> Result<(), CloseReason> {
        let Some(listener) = &mut self.listener else { return Ok(()) };
        let before = listener.identity.clone();
        self.app.players.confirm(&mut listener.identity).await.map_err(CloseReason::Refused)?;
        let player = &listener.identity.player;
        if *player == before.player {
            return Ok(());
        }
        self.socket.send([Notice::Player { player: player.clone() }.encode()]).await
    }

    async fn send_notices(&mut self, event: PendingUpdate) -> Result<(), CloseReason> {
        self.confirm().await?;
        let Some(listener) = &mut self.listener else { return Ok(()) };
        let notices = listener.stream.notices_for(event).await.map_err(|error| CloseReason::Refused(error.into()))?;
        self.socket.send(Vec::from_iter(notices.iter().map(Notice::encode))).await
    }

    async fn answer(&mut self, text: Option<&str>) -> Result<(), CloseReason> {
        self.rate.admit().map_err(CloseReason::Refused)?;
        let notices = self.execute(text).await.unwrap_or_else(|problem| vec![Notice::Error(problem)]);
        self.socket.send(Vec::from_iter(notices.iter().map(Notice::encode))).await
    }

    async fn execute(&mut self, text: Option<&str>) -> Result<Vec<Notice>, Problem> {
        match parse_frame(text)? {
            StreamCommand::Ping => Ok(vec![Notice::Pong]),
            StreamCommand::WatchLobby { token, changes } => {
                let listening = ShownToken::hashed(self.listener.as_ref().map(|listener| listener.identity.token));
                let token = ShownToken::of(token.as_deref()).or(listening).or(self.upgrade_token);
                self.lobby_access = self.app.players.admit_visitor(token).await?;
                self.lobby = Some(self.app.lobby.watch(self.socket.sink(), changes));
                Ok(Vec::new())
            }
            StreamCommand::Listen { token, cursor, inbox } => {
                let identity = self.app.players.identify_for(&token, Scope::Read).await?;
                self.app.limits.player_requests.admit(&identity.rate_key())?;
                let slot = self.app.limits.player_sockets.admit(identity.player.id)?;
                let (stream, notices) = self.app.lobby.listen(&identity, cursor.as_deref(), inbox).await?;
                self.listener = Some(Listener { identity, stream, _slot: slot });
                Ok(notices)
            }
            StreamCommand::SkipMoves { room } => match &mut self.listener {
                Some(listener) => listener.stream.skip_moves(room).await,
                None => Err(needs_inbox()),
            },
        }
    }
}
