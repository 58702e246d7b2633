//! A room's WebSocket: frames in, commands to the room, frames out.

use std::{convert::Infallible, pin::pin, sync::Arc, time::Duration};

use axum::{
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
            extract::{Id, read_object},
            limits::{COME_BACK, FrameRate, Slot},
            socket::{Ending, Heard, LARGEST_FRAME, Socket, too_large, upgrade},
        },
    },
    services::{
        players::Identity,
        rooms::{Visit, encode},
    },
    wire::{Code, Command, Frame, Problem},
};

/// For `join` or `watch` to succeed.
const HELLO_WAIT: Duration = Duration::from_secs(15);
/// A socket over its rate is read no faster than this, so that it takes no time from other rooms.
const FLOOD_PAUSE: Duration = Duration::from_millis(5);
const MOST_FLOODED_FRAMES: u16 = 1000;

/// Play or watch. The frames are described in `asyncapi.json`.
#[utoipa::path(get, path = "/rooms/{id}/ws", tag = "rooms", params(("id" = Uuid, Path)), responses((status = 101, description = "A WebSocket")))]
pub(in crate::api) async fn connect_to_room(
    State(app): State<App>,
    Id(room): Id,
    request: Request,
) -> Result<Response, Problem> {
    upgrade(app, request, move |app, socket| {
        let (visit, rate) = (app.rooms.visit(room, socket.sink()), app.limits.frames());
        // Boxed, so that it isn't kept both as an argument and as a variable of the task.
        Box::new(Connection { app, socket, visit, player: None, rate, next_is_free: false, flooded: 0 }).run()
    })
}

struct Connection {
    app: App,
    socket: Socket,
    visit: Visit,
    player: Option<(Arc<Identity>, Slot<Uuid>)>,
    rate: FrameRate,
    /// A good move buys the next frame, so that no limit slows a fast game.
    next_is_free: bool,
    flooded: u16,
}

impl Connection {
    async fn run(mut self: Box<Self>) {
        let Err(ending) = self.converse().await;
        if !matches!(ending, Ending::Gone) {
            Box::pin(self.say_goodbye(ending)).await;
        }
    }

    /// The room writes its own frames to the socket.
    async fn converse(&mut self) -> Result<Infallible, Ending> {
        let heartbeat = self.app.heartbeat;
        let mut stopping = pin!(self.app.stopping.clone().cancelled_owned());
        let mut timer = pin!(sleep(HELLO_WAIT.min(heartbeat)));
        loop {
            tokio::select! {
                biased;
                () = &mut stopping => return Err(Ending::Restarting),
                () = &mut timer => {
                    if !self.visit.has_entered() {
                        return Err(Ending::Refused(Code::BadRequest.because("no join or watch came in time")));
                    }
                    timer.as_mut().reset(Instant::now() + heartbeat);
                    self.socket.beat().await?;
                }
                heard = self.socket.hear() => match heard? {
                    Heard::Pong(round_trip) => self.visit.report_lag(round_trip),
                    // Boxed, so that an idle socket doesn't hold the room that a command needs.
                    Heard::Text(text) => Box::pin(self.answer(Some(&text))).await?,
                    Heard::Binary => Box::pin(self.answer(None)).await?,
                },
            }
        }
    }

    async fn answer(&mut self, text: Option<&str>) -> Result<(), Ending> {
        let admitted = if std::mem::take(&mut self.next_is_free) { Ok(()) } else { self.rate.admit() };
        self.flooded = if admitted.is_ok() { self.flooded.saturating_sub(1) } else { self.flooded + 1 };
        let command = match (admitted, text) {
            (Err(problem), _) if self.flooded > MOST_FLOODED_FRAMES => return Err(Ending::Refused(problem)),
            (Err(problem), _) => {
                sleep(FLOOD_PAUSE).await;
                Err(problem)
            }
            (_, None) => Err(Code::BadRequest.because("frames are JSON text, not binary")),
            (_, Some(text)) if text.len() > LARGEST_FRAME => Err(too_large()),
            (_, Some(text)) => read_object(text.as_bytes()),
        };
        let done = match &command {
            Ok(command) => self.carry_out(command).await,
            Err(problem) => Err(problem.clone()),
        };
        let reply = match done {
            Err(problem) => {
                self.app.metrics.rate_limited.inc_by((problem.code == Code::RateLimited).into());
                Frame::Error { problem, id: text.and_then(command_id) }
            }
            Ok(()) if command == Ok(Command::Ping) => Frame::Pong,
            Ok(()) if matches!(command, Ok(Command::Join { .. })) && self.visit.is_on_the_clock() => {
                return self.socket.ping().await;
            }
            Ok(()) => return Ok(()),
        };
        self.socket.send([encode(&reply).into()]).await
    }

    async fn carry_out(&mut self, command: &Command) -> Result<(), Problem> {
        match command {
            Command::Ping => Ok(()),
            Command::Join { token } => Box::pin(self.join(token)).await,
            Command::Watch => Box::pin(self.watch()).await,
            _ => {
                if let Some((identity, _)) = &mut self.player {
                    self.app.players.confirm(identity).await?;
                }
                self.next_is_free = self.visit.act(command).await? && matches!(command, Command::Move { .. });
                Ok(())
            }
        }
    }

    async fn join(&mut self, token: &str) -> Result<(), Problem> {
        let identity = self.app.players.identify(token).await?;
        if self.player.as_ref().is_some_and(|(seated, _)| seated.player.id != identity.player.id) {
            return Err(Code::Forbidden.because("this socket is another player's: open one for each"));
        }
        let slot = self.app.limits.player_sockets.admit(identity.player.id)?;
        self.visit.enter(Some(&identity.player)).await?;
        self.player = Some((identity, slot));
        Ok(())
    }

    async fn watch(&mut self) -> Result<(), Problem> {
        if let Some(most) = self.app.limits.spectators.filter(|most| self.visit.spectators() >= *most) {
            return Err(Problem::rate_limited(
                format!("too many spectators in this room: the limit is {most}"),
                COME_BACK,
            ));
        }
        self.visit.enter(None).await?;
        self.player = None;
        Ok(())
    }

    async fn say_goodbye(self: Box<Self>, ending: Ending) {
        let Connection { app, mut socket, visit, .. } = *self;
        drop(visit);
        let error = ending.problem().map(|problem| Frame::Error { problem, id: None });
        let farewell = error.or(matches!(ending, Ending::Restarting).then_some(Frame::Restarting));
        socket.close(&app, &ending, farewell.map(|frame| encode(&frame).into())).await;
    }
}

/// Read apart from the command, so that even one that can't be understood gets its `id` back.
fn command_id(text: &str) -> Option<serde_json::Value> {
    #[derive(Deserialize)]
    struct WithId {
        id: Option<serde_json::Value>,
    }
    read_object::<WithId>(text.as_bytes()).ok()?.id.filter(|_| text.len() <= LARGEST_FRAME)
}
