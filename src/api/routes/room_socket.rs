//! A room's WebSocket: frames in, commands to the room, frames out.

use std::{convert::Infallible, pin::pin, sync::Arc, time::Duration};

use axum::{
    Extension,
    extract::{Request, State},
    response::Response,
};
use serde::Deserialize;
use tokio::time::{Instant, sleep};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::{
            body::read_object,
            extract::{Address, Id},
            socket::{Channel, CloseReason, FIRST_FRAME_WAIT, Incoming, LARGEST_FRAME, parse_frame, upgrade},
        },
    },
    services::{
        player_locks::PlayerGuard,
        players::{Access, Identity, ShownToken},
        rooms::{Connection, encode},
    },
    support::limiter::{FrameRate, Slot},
    wire::{Code, Command, Frame, Problem, Scope},
};

/// A socket over its rate is read no faster than this, so that it takes no time from other rooms.
const FLOOD_PAUSE: Duration = Duration::from_millis(5);
/// A socket is closed once this many more of its frames have been refused than accepted.
const MOST_REFUSED_FRAMES: u16 = 1000;

/// Play or watch. The frames are described in `asyncapi.json`.
#[utoipa::path(get, path = "/rooms/{id}/ws", tag = "rooms", params(("id" = Uuid, Path)), responses((status = 101, description = "A WebSocket")))]
pub(super) async fn connect_to_room(
    State(app): State<App>,
    Id(room): Id,
    address: Address,
    Extension(upgrade_token): Extension<ShownToken>,
    request: Request,
) -> Result<Response, Problem> {
    upgrade(app, request, move |app, socket| serve_room(app, socket, room, address, upgrade_token))
}

pub(super) fn serve_room<C: Channel>(
    app: App,
    socket: C,
    room: Uuid,
    address: Address,
    upgrade_token: ShownToken,
) -> impl Future<Output = ()> + Send {
    let connection = app.rooms.connect(room, socket.sink());
    let rate = app.limits.frames();
    // Boxed, so that it isn't kept both as an argument and as a variable of the task.
    Box::new(RoomSocket {
        app,
        socket,
        room,
        address,
        connection,
        player: None,
        upgrade_token,
        access: Access::default(),
        rate,
        next_is_free: false,
        refused_frames: 0,
    })
    .run()
}

struct RoomSocket<C> {
    app: App,
    socket: C,
    room: Uuid,
    address: Address,
    connection: Connection,
    player: Option<(Arc<Identity>, Slot<Uuid>)>,
    upgrade_token: ShownToken,
    /// A spectator's, or a scoped token's. A seat's token is also checked with each command and heartbeat.
    access: Access,
    rate: FrameRate,
    /// The frame after an accepted move doesn't count against the rate, so that no limit slows a fast game.
    next_is_free: bool,
    refused_frames: u16,
}

impl<C: Channel> RoomSocket<C> {
    async fn run(mut self: Box<Self>) {
        let Err(close_reason) = self.serve().await;
        if self.socket.has_said_goodbye() {
            self.connection.confirm_receipt();
        }
        if !matches!(close_reason, CloseReason::Gone) {
            Box::pin(self.close(close_reason)).await;
        }
    }

    /// The room writes its own frames to the socket.
    async fn serve(&mut self) -> Result<Infallible, CloseReason> {
        let heartbeat = self.app.heartbeat;
        let mut stopping = pin!(self.app.stopping.clone().cancelled_owned());
        let mut timer = pin!(sleep(FIRST_FRAME_WAIT.min(heartbeat)));
        loop {
            tokio::select! {
                biased;
                () = &mut stopping => return Err(CloseReason::Restarting),
                refusal = self.access.ended() => return Err(CloseReason::Refused(refusal)),
                () = &mut timer => {
                    if !self.connection.is_subscribed() {
                        return Err(CloseReason::Refused(Code::BadRequest.because("no join or watch came in time")));
                    }
                    timer.as_mut().reset(Instant::now() + heartbeat);
                    self.check_token().await?;
                    self.socket.heartbeat().await?;
                }
                incoming = self.socket.receive() => match incoming? {
                    Incoming::Pong(round_trip) => {
                        self.check_token().await?;
                        self.connection.confirm_receipt();
                        if let Some(round_trip) = round_trip {
                            self.connection.report_lag(round_trip);
                        }
                    }
                    // Boxed, so that an idle socket doesn't hold the memory that a command needs.
                    Incoming::Text(text) => Box::pin(self.answer(Some(&text))).await?,
                    Incoming::Binary => Box::pin(self.answer(None)).await?,
                },
            }
        }
    }

    /// A device that has been signed out must not go on counting as the player, or they would get no pushes.
    async fn check_token(&mut self) -> Result<(), CloseReason> {
        let Some((identity, _)) = &mut self.player else { return Ok(()) };
        match self.app.players.confirm(identity).await {
            Err(problem) if problem.code != Code::Unavailable => Err(CloseReason::Refused(problem)),
            _ => Ok(()),
        }
    }

    async fn answer(&mut self, text: Option<&str>) -> Result<(), CloseReason> {
        let admitted = if std::mem::take(&mut self.next_is_free) { Ok(()) } else { self.rate.admit() };
        self.refused_frames =
            if admitted.is_ok() { self.refused_frames.saturating_sub(1) } else { self.refused_frames + 1 };
        let command = match admitted {
            Ok(()) => parse_frame(text),
            Err(problem) if self.refused_frames > MOST_REFUSED_FRAMES => return Err(CloseReason::Refused(problem)),
            Err(problem) => {
                sleep(FLOOD_PAUSE).await;
                Err(problem)
            }
        };
        let done = match &command {
            Ok(command) => self.execute(command, text).await,
            Err(problem) => Err(problem.clone()),
        };
        let reply = match done {
            Err(problem) => {
                self.app.metrics.rate_limited.inc_by((problem.code == Code::RateLimited).into());
                Frame::Error { problem, id: text.and_then(command_id) }
            }
            Ok(()) if command == Ok(Command::Ping) => Frame::Pong,
            Ok(()) if matches!(command, Ok(Command::Join { .. })) && self.connection.is_on_the_clock() => {
                return self.socket.ping().await;
            }
            Ok(()) => return Ok(()),
        };
        self.socket.send([encode(&reply).into()]).await
    }

    async fn execute(&mut self, command: &Command, text: Option<&str>) -> Result<(), Problem> {
        match command {
            Command::Ping => Ok(()),
            Command::Join { token } => Box::pin(self.join(token)).await,
            Command::Watch => Box::pin(self.watch(text.and_then(watch_token))).await,
            _ => {
                let _locked = self.admit(command).await?;
                self.next_is_free = self.connection.act(command).await? && matches!(command, Command::Move { .. });
                Ok(())
            }
        }
    }

    /// Checks the seated player's token and limits. Keep the guard until the command is done.
    async fn admit(&mut self, command: &Command) -> Result<Option<PlayerGuard>, Problem> {
        let Some((identity, _)) = &mut self.player else { return Ok(None) };
        self.app.players.confirm(identity).await?;
        self.app.limits.storage.set_address(identity.player.id, self.address);
        self.app.rooms.admit_command(self.room, identity.player.id, command).await
    }

    async fn join(&mut self, token: &str) -> Result<(), Problem> {
        let identity = self.app.players.identify_for(token, Scope::Play).await?;
        if self.player.as_ref().is_some_and(|(seated, _)| seated.player.id != identity.player.id) {
            return Err(Code::Forbidden.because("this socket is another player's: open one for each"));
        }
        let slot = self.app.limits.player_sockets.admit(identity.player.id)?;
        self.connection.join(&identity.player).await?;
        self.access = self.app.players.access_of(&identity);
        self.player = Some((identity, slot));
        Ok(())
    }

    async fn watch(&mut self, token: Option<String>) -> Result<(), Problem> {
        let seated = ShownToken::hashed(self.player.as_ref().map(|(identity, _)| identity.token));
        let token = ShownToken::of(token.as_deref()).or(seated).or(self.upgrade_token);
        let access = self.app.players.admit_visitor(token).await?;
        self.connection.watch().await?;
        self.player = None;
        self.access = access;
        Ok(())
    }

    async fn close(self: Box<Self>, close_reason: CloseReason) {
        let RoomSocket { app, mut socket, connection, .. } = *self;
        drop(connection);
        let error = close_reason.problem().map(|problem| Frame::Error { problem, id: None });
        let last_frame = error.or(matches!(close_reason, CloseReason::Restarting).then_some(Frame::Restarting));
        socket.close(&app, &close_reason, last_frame.map(|frame| encode(&frame).into())).await;
    }
}

/// Read apart from the command, because `Command::Watch` is public and can't gain a field.
fn watch_token(text: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct WithToken {
        token: Option<String>,
    }
    read_object::<WithToken>(text.as_bytes()).ok()?.token
}

/// Read apart from the command, so that even one that can't be understood gets its `id` back.
fn command_id(text: &str) -> Option<serde_json::Value> {
    #[derive(Deserialize)]
    struct WithId {
        id: Option<serde_json::Value>,
    }
    read_object::<WithId>(text.as_bytes()).ok()?.id.filter(|_| text.len() <= LARGEST_FRAME)
}
