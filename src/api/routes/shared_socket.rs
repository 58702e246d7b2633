//! The WebSocket that carries several of the others as its parts. Each part's session runs in a task of its own, so
//! that a slow read for the inbox delays no move.

use std::{convert::Infallible, pin::pin, sync::Arc};

use axum::{
    Extension,
    extract::{Request, State},
    response::Response,
};
use futures_util::FutureExt;
use serde::Deserialize;
use tokio::{
    sync::Notify,
    time::{Instant, sleep},
};
use tokio_tungstenite::tungstenite::{Utf8Bytes, protocol::frame::coding::CloseCode};
use tokio_util::task::TaskTracker;
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use super::{event_socket::serve_events, room_socket::serve_room, tournament_socket::serve_follower};
use crate::{
    api::{
        App,
        transport::{
            body::read_object,
            extract::Address,
            socket::{Channel, CloseReason, FIRST_FRAME_WAIT, Incoming, LARGEST_FRAME, Socket, parse_frame, upgrade},
            socket_part::{PartHandle, open_part},
        },
    },
    services::{players::ShownToken, rooms::encode},
    support::limiter::{FrameRate, try_again_soon},
    wire::{Code, Problem, SharedCommand, SharedFrame},
};

const MOST_PARTS: usize = 8;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(share_socket))
}

/// Carry rooms, event streams and tournaments on one socket. The frames are described in `asyncapi.json`.
#[utoipa::path(get, path = "/ws", tag = "rooms", responses((status = 101, description = "A WebSocket")))]
async fn share_socket(
    State(app): State<App>,
    address: Address,
    Extension(upgrade_token): Extension<ShownToken>,
    request: Request,
) -> Result<Response, Problem> {
    upgrade(app, request, move |app, socket| {
        let rate = app.limits.frames();
        Box::new(SharedSocket {
            app,
            socket,
            address,
            upgrade_token,
            rate,
            parts: Vec::new(),
            sessions: TaskTracker::new(),
            wants_ping: Arc::default(),
            is_in_use: false,
        })
        .run()
    })
}

struct SharedSocket {
    app: App,
    socket: Socket,
    address: Address,
    upgrade_token: ShownToken,
    /// For the frames that no part takes. Each part has a rate of its own.
    rate: FrameRate,
    parts: Vec<PartHandle>,
    sessions: TaskTracker,
    wants_ping: Arc<Notify>,
    /// Whether a part has been open since the last heartbeat.
    is_in_use: bool,
}

/// The routes that a part can stand for.
enum Route {
    Room(Uuid),
    Events,
    Tournament(Uuid),
}

impl Route {
    fn parse(path: &str) -> Option<Route> {
        match Vec::from_iter(path.split('/'))[..] {
            ["", "rooms", id, "ws"] => id.parse().ok().map(Route::Room),
            ["", "events", "ws"] => Some(Route::Events),
            ["", "tournaments", id, "ws"] => id.parse().ok().map(Route::Tournament),
            _ => None,
        }
    }
}

/// Whom a frame is for.
#[derive(Deserialize)]
struct Addressee {
    #[serde(rename = "type")]
    kind: Option<String>,
    part: Option<u32>,
}

fn not_open(part: u32) -> Problem {
    Code::BadRequest.because(format!("part {part} is not open"))
}

impl SharedSocket {
    async fn run(mut self: Box<Self>) {
        let Err(close_reason) = self.serve().await;
        self.sessions.close();
        let is_restarting = matches!(close_reason, CloseReason::Restarting);
        if is_restarting {
            // Each part finishes its command, and sends its own last frames.
            self.sessions.wait().await;
        }
        if self.socket.has_said_goodbye() {
            self.parts.iter_mut().for_each(PartHandle::say_goodbye);
        }
        let error = close_reason.problem().map(|problem| SharedFrame::Error { problem, part: None });
        let last_frame = error.or(is_restarting.then_some(SharedFrame::Restarting));
        let last_frame = last_frame.map(|frame| encode(&frame).into());
        Box::pin(self.socket.close(&self.app, &close_reason, last_frame)).await;
        self.parts.clear();
        self.sessions.wait().await;
    }

    async fn serve(&mut self) -> Result<Infallible, CloseReason> {
        let mut stopping = pin!(self.app.stopping.clone().cancelled_owned());
        let mut timer = pin!(sleep(FIRST_FRAME_WAIT.min(self.app.heartbeat)));
        loop {
            tokio::select! {
                biased;
                () = &mut stopping => return Err(CloseReason::Restarting),
                () = &mut timer => {
                    if !self.is_in_use {
                        return Err(CloseReason::Refused(Code::BadRequest.because("no open came in time")));
                    }
                    self.forget_closed_parts();
                    self.is_in_use = !self.parts.is_empty();
                    timer.as_mut().reset(Instant::now() + self.app.heartbeat);
                    self.socket.heartbeat().await?;
                }
                () = self.wants_ping.notified() => self.socket.ping().await?,
                incoming = self.socket.receive() => match incoming? {
                    Incoming::Pong(round_trip) => self.parts.iter().for_each(|part| part.pass_on_pong(round_trip)),
                    Incoming::Text(text) => Box::pin(self.dispatch(text)).await?,
                    Incoming::Binary => Box::pin(self.answer(None, parse_frame(None))).await?,
                },
            }
        }
    }

    fn forget_closed_parts(&mut self) {
        self.parts.retain(|part| !part.is_closed());
    }

    fn open_part_numbered(&mut self, number: u32) -> Option<&mut PartHandle> {
        self.parts.iter_mut().find(|part| part.number() == number && !part.is_closed())
    }

    async fn dispatch(&mut self, text: Utf8Bytes) -> Result<(), CloseReason> {
        let Addressee { kind, part } = match read_object(text.as_bytes()) {
            Ok(addressee) => addressee,
            Err(problem) => return self.answer(None, Err(problem)).await,
        };
        let is_own = matches!(kind.as_deref(), Some("open" | "close")) || text.len() > LARGEST_FRAME;
        let Some(number) = part.filter(|_| !is_own) else {
            return self.answer(part, parse_frame(Some(text.as_str()))).await;
        };
        let is_taken = match self.open_part_numbered(number) {
            Some(handle) => handle.pass_on(text).await,
            None => false,
        };
        if is_taken { Ok(()) } else { self.answer(part, Err(not_open(number))).await }
    }

    /// Answers a frame that no part takes.
    async fn answer(&mut self, part: Option<u32>, command: Result<SharedCommand, Problem>) -> Result<(), CloseReason> {
        self.rate.admit().map_err(CloseReason::Refused)?;
        let frames = command.and_then(|command| self.execute(command));
        let frames = frames.unwrap_or_else(|problem| vec![SharedFrame::Error { problem, part }]);
        let frames = Vec::from_iter(frames.iter().map(|frame| Utf8Bytes::from(encode(frame))));
        self.socket.send(frames).await
    }

    fn execute(&mut self, command: SharedCommand) -> Result<Vec<SharedFrame>, Problem> {
        match command {
            SharedCommand::Ping => Ok(vec![SharedFrame::Pong]),
            SharedCommand::Close { part } => {
                self.open_part_numbered(part).ok_or_else(|| not_open(part))?.say_goodbye();
                Ok(Vec::new())
            }
            SharedCommand::Open { part, .. } if self.open_part_numbered(part).is_some() => {
                Err(Code::BadRequest.because(format!("part {part} is already open")))
            }
            SharedCommand::Open { part, path } => Ok(match self.open(part, &path) {
                Ok(()) => Vec::new(),
                Err(problem) => vec![
                    SharedFrame::Error { problem, part: Some(part) },
                    SharedFrame::Closed { part, code: CloseCode::Policy.into() },
                ],
            }),
        }
    }

    /// A part counts against its address as a socket would, so that sharing gets round no limit.
    fn open(&mut self, number: u32, path: &str) -> Result<(), Problem> {
        let route = Route::parse(path)
            .ok_or_else(|| Code::NotFound.because("a part's path is /rooms/ID/ws, /events/ws or /tournaments/ID/ws"))?;
        self.forget_closed_parts();
        if self.parts.len() >= MOST_PARTS {
            return Err(try_again_soon(format!("too many parts on this socket: the limit is {MOST_PARTS}")));
        }
        let (app, address, token) = (self.app.clone(), self.address, self.upgrade_token);
        app.limits.address_requests.admit(&address)?;
        // The socket's own slot covers one part.
        let slot = (!self.parts.is_empty()).then(|| app.limits.address_connections.admit(address)).transpose()?;
        let (part, handle) = open_part(number, self.socket.sink(), self.wants_ping.clone());
        let session = match route {
            Route::Room(room) => serve_room(app, part, room, address, token).boxed(),
            Route::Events => serve_events(app, part, token).boxed(),
            Route::Tournament(tournament) => serve_follower(app, part, tournament, address, token).boxed(),
        };
        self.sessions.spawn(async move {
            session.await;
            drop(slot);
        });
        self.parts.push(handle);
        self.is_in_use = true;
        Ok(())
    }
}
